#include "io/table_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "io/npy.hpp"
#include "io/parquet.hpp"
#include "io/text_table.hpp"
#include "table/column_builder.hpp"

namespace epitome::io {
namespace {

class NpyTable final : public TableFile {
public:
    NpyTable(Path const& path, CellOptions options)
        : name_(path.string()), reader_(path), options_(std::move(options)) {}

    NamedTable read(Selection const& selection, Execution const& execution) override {
        return has_long_integers() && needs_digits(pieces({}), selection)
                   ? read_all_pieces(selection, execution)
                   : matrix();
    }

    TablePieces pieces(PieceShare share) override {
        auto const spell = [this](std::size_t first, std::size_t rows, std::size_t column) {
            return digits_of(first, rows, column);
        };
        auto pieces =
            pieces_of_matrix(matrix(), share, has_long_integers() ? spell : IntegerSpeller());
        pieces.cells = options_;
        return pieces;
    }

    void write_parts(RowParts const& parts, std::deque<OutputFile>& files) override {
        auto const stored = *stored_rows();
        for (std::size_t part = 0; part < files.size(); ++part) {
            files[part].write(stored.head(parts.sizes[part]));
        }
        stored.for_each(0, 0, reader_.rows(), dealer(parts.part_of, files));
    }

    std::optional<StoredRows> stored_rows() override {
        auto const head = [this](std::size_t rows) {
            auto shape = reader_.shape();
            shape.front() = rows;
            return npy_header(reader_.dtype(), shape);
        };
        auto const for_each = [this](std::size_t /*piece*/, std::size_t first, std::size_t count,
                                     RowVisitor const& visit) {
            auto const row_size = reader_.row_bytes(0, 1).size();
            for (std::size_t done = 0; done < count; done += rows_per_copy(row_size)) {
                auto bytes = reader_.row_bytes(first + done,
                                               std::min(rows_per_copy(row_size), count - done));
                for (; !bytes.empty(); bytes.remove_prefix(row_size)) {
                    visit(bytes.substr(0, row_size));
                }
            }
        };
        return StoredRows{head, for_each};
    }

private:
    NamedTable matrix() {
        auto const read_rows = [this](std::size_t first, std::span<double> values) {
            reader_.read_rows(first, values);
            clear_marked_numbers(values, options_);
        };
        return {name_, RowStream{reader_.rows(), reader_.columns(), read_rows}};
    }

    [[nodiscard]] bool has_long_integers() const {
        return reader_.holds_integers() && reader_.dtype().ends_with('8');
    }

    std::vector<std::string> digits_of(std::size_t first, std::size_t rows, std::size_t column) {
        std::vector<std::string> cells(rows);
        auto const bytes = reader_.row_bytes(first, rows);
        for (std::size_t row = 0; row < rows; ++row) {
            auto const item = bytes.substr(8 * (row * reader_.columns() + column), 8);
            std::uint64_t bits = 0;
            for (std::size_t i = 0; i < item.size(); ++i) {
                bits = bits << 8 |
                       static_cast<unsigned char>(item[reader_.dtype()[0] == '>' ? i : 7 - i]);
            }
            cells[row] = reader_.dtype()[1] == 'u'
                             ? std::to_string(bits)
                             : std::to_string(static_cast<std::int64_t>(bits));
        }
        return cells;
    }

    std::string name_;
    NpyReader reader_;
    CellOptions options_;
};

}  // namespace

void TableFile::check_new_column(std::string const& /*heading*/) {
    throw InputError(
        mention("write-table") +
        " takes only a table in text or Parquet. For an array, write the labels as .npy, or use " +
        mention("write-parts"));
}

void TableFile::write_with_column(OutputFile& /*file*/, std::string const& heading,
                                  CellOfRow const& /*cell_of*/) {
    check_new_column(heading);
}

NamedTable TableFile::read_all_pieces(Selection const& selection, Execution const& execution) {
    auto table = whole_table(pieces({.is_cut = false}), selection, {1, execution.on_progress});
    spell_out(remarks(), table.notes, table.warnings);
    return table;
}

std::unique_ptr<TableFile> open_table(Path const& path, ReadOptions const& options) {
    if (extension_of(path) != ".npy" && !is_parquet(path)) {
        return std::make_unique<TextTable>(path, options);
    }
    note_input(path);
    refuse_text_options(path.string(), options);
    if (without_packing(path) != path) {
        throw InputError({path.string()}, "only text is read from a compressed file. Unpack it");
    }
    return is_parquet(path) ? open_parquet(path, options.cells)
                            : std::make_unique<NpyTable>(path, options.cells);
}

RowVisitor dealer(std::function<Part(std::size_t)> const& part_of, std::deque<OutputFile>& files) {
    auto const row = std::make_shared<std::size_t>(0);
    return [&part_of, &files, row](std::string_view bytes) {
        if (Part const part = part_of((*row)++); part != unassigned) {
            files[part].write(bytes);
        }
    };
}

void refuse_second_column(std::string const& table, std::span<std::string const> headings,
                          std::string const& heading) {
    if (std::ranges::any_of(headings, [&](auto const& name) { return same_name(name, heading); })) {
        throw InputError({table},
                         fmt::format("the table has a column {} already, so ", excerpt(heading)) +
                             mention("write-table") + " would make two. Rename or remove it");
    }
}

void refuse_text_options(std::string const& name, ReadOptions const& options) {
    if (options.skip_lines || options.skip_footer) {
        throw InputError({name}, mention("skip") + " and " + mention("skip-footer") +
                                     " apply only to tables in text files");
    }
}

}  // namespace epitome::io

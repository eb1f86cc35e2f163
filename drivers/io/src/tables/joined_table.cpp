/// Several files as one table.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "io/text_table.hpp"

namespace epitome::io {
namespace {

void check_same_columns(TablePieces const& first, TablePieces const& other) {
    auto const [own, theirs] = std::ranges::mismatch(first.headings, other.headings, same_name,
                                                     &Column::name, &Column::name);
    if (own == first.headings.end() && theirs == other.headings.end()) {
        return;
    }
    auto const called = [](auto column, Table const& table) {
        return column == table.end() ? "missing" : excerpt(column->name);
    };
    throw InputError({other.name},
                     fmt::format("column {} is {} here, but {} in {}. Files of one table need the "
                                 "same columns in the same order, and each its header",
                                 own - first.headings.begin() + 1, called(theirs, other.headings),
                                 called(own, first.headings), first.name));
}

/// One mark serves all files, so the numbers of one with another would turn into text.
void check_same_decimals(TablePieces const& first, TablePieces const& other) {
    char const mark = other.cells.decimal;
    if (mark != 0 && first.cells.decimal != 0 && mark != first.cells.decimal) {
        throw InputError({other.name},
                         fmt::format("it has decimal {}s, unlike {}. Save all files of one table "
                                     "with the same mark",
                                     mark == ',' ? "comma" : "point", first.name));
    }
}

class JoinedTable final : public TableFile {
public:
    JoinedTable(std::vector<std::string> names, TableOpener open)
        : names_(std::move(names)), open_(std::move(open)), files_(names_.size()) {}

    NamedTable read(Selection const& selection, Execution const& execution) override {
        return read_all_pieces(selection, execution);
    }

    TablePieces pieces(PieceShare share) override {
        auto all = file(0).pieces(share);
        all.places.clear();
        own_.clear();
        own_files_.clear();
        sources_.clear();
        // With files enough, each is opened by one process only.
        bool const deals_files = names_.size() >= 2 * share.count;
        TablePieces marked;
        std::size_t next_to_ask = 0;
        std::uint64_t const places_per_file = (std::uint64_t{1} << 32) / names_.size();
        for (auto const f : (deals_files ? share : PieceShare()).places(names_.size())) {
            auto const& own = own_.emplace_back(
                file(f).pieces(deals_files ? PieceShare{.is_cut = share.is_cut} : share));
            own_files_.push_back(f);
            check_same_columns(all, own);
            // The first file that shows a mark is the same for every process.
            while (own.cells.decimal != 0 && marked.cells.decimal == 0) {
                auto const* const asked = dynamic_cast<TextTable*>(&file(next_to_ask));
                marked.name = names_[next_to_ask];
                marked.cells.decimal = next_to_ask++ == f ? own.cells.decimal
                                       : asked != nullptr ? asked->decimal()
                                                          : '\0';
            }
            check_same_decimals(marked, own);
            for (std::size_t piece = 0; piece < own.places.size(); ++piece) {
                all.places.push_back(f * places_per_file + own.places[piece]);
                sources_.emplace_back(own_.size() - 1, piece);
            }
        }
        all.name += fmt::format(" and {} more", names_.size() - 1);
        all.read = [this](std::size_t piece, std::span<CellOptions const> options) {
            return own_[sources_[piece].first].read(sources_[piece].second, options);
        };
        all.location_of = [this](std::size_t piece, std::size_t row) {
            return own_[sources_[piece].first].location_of(sources_[piece].second, row);
        };
        return all;
    }

    [[nodiscard]] std::vector<Remark> remarks() const override {
        std::vector<Remark> all;
        for (auto const& opened : files_) {
            auto const own = opened ? opened->remarks() : std::vector<Remark>();
            all.insert(all.end(), own.begin(), own.end());
        }
        return all;
    }

    void check_parts() override {
        for (std::size_t f = 0; f < names_.size(); ++f) {
            if (text(f).separator() != text(0).separator()) {
                throw InputError({names_[f]}, "its separator is not that of " + names_.front() +
                                                  ", so their rows cannot be written to one file");
            }
        }
    }

    void write_parts(RowParts const& parts, std::deque<OutputFile>& files) override {
        for (auto& part : files) {
            part.write(text(0).stored_rows()->head(0));
        }
        auto const deal = dealer(parts.part_of, files);
        for (std::size_t f = 0; f < names_.size(); ++f) {
            text(f).for_each_stored_row(deal);
        }
    }

    std::optional<StoredRows> stored_rows() override {
        auto const for_each = [this](std::size_t piece, std::size_t first, std::size_t count,
                                     RowVisitor const& visit) {
            auto const [own, its_piece] = sources_[piece];
            text(own_files_[own]).stored_rows()->for_each(its_piece, first, count, visit);
        };
        return StoredRows{text(0).stored_rows()->head, for_each};
    }

    void check_new_column(std::string const& /*heading*/) override {
        throw InputError(mention("write-table") + " takes one file. For several, use " +
                         mention("write-parts"));
    }

    void write_sample(SampleWriter& writer) override {
        for (std::size_t f = 0; f < names_.size(); ++f) {
            file(f).write_sample(writer);
        }
    }

private:
    TableFile& file(std::size_t f) {
        return *(files_[f] ? files_[f] : files_[f] = open_(names_[f]));
    }

    TextTable& text(std::size_t f) {
        auto* const table = dynamic_cast<TextTable*>(&file(f));
        if (table == nullptr) {
            throw InputError({names_[f]}, mention("write-parts") +
                                              " joins several files only if they are text. Write "
                                              "the labels instead");
        }
        return *table;
    }

    std::vector<std::string> names_;
    TableOpener open_;
    std::vector<std::unique_ptr<TableFile>> files_;
    std::vector<TablePieces> own_;
    std::vector<std::size_t> own_files_;                        ///< Whence each of `own_` is.
    std::vector<std::pair<std::size_t, std::size_t>> sources_;  ///< An entry of `own_`, its piece.
};

}  // namespace

std::unique_ptr<TableFile> join_tables(std::vector<std::string> names, TableOpener open) {
    // The process that writes may never open some of the files. A data set is named as file:path.
    for (auto const& name : names) {
        note_input(name);
        note_input(name.substr(0, name.rfind(':')));
    }
    return names.size() == 1 ? open(names.front())
                             : std::make_unique<JoinedTable>(std::move(names), std::move(open));
}

}  // namespace epitome::io

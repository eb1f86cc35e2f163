#include "data_set_table.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "data_set.hpp"
#include "table/column_builder.hpp"

namespace epitome::hdf5 {
namespace {

/// An enumeration, other than the one as which h5py stores booleans.
bool is_category(hid_t type) {
    return H5Tget_class(type) == H5T_ENUM &&
           !(H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "TRUE") >= 0);
}

/// Booleans count: h5py stores them as enumerations, and PyTables as bit fields.
bool is_numeric(hid_t type) {
    auto const kind = H5Tget_class(type);
    return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_BITFIELD ||
           (kind == H5T_ENUM && !is_category(type));
}

bool is_long_integer(hid_t type) {
    return H5Tget_class(type) == H5T_INTEGER && H5Tget_size(type) >= 8;
}

/// The type of eight bytes as which numbers are read. HDF5 converts a bit field only to another.
hid_t memory_type_for(hid_t type) {
    return H5Tget_class(type) == H5T_BITFIELD ? H5T_NATIVE_B64 : H5T_NATIVE_DOUBLE;
}

/// Turns what was read as `memory_type_for(type)` into numbers, with NaN for those marked missing.
void finish_numbers(std::span<double> values, hid_t type, CellOptions const& options) {
    if (H5Tget_class(type) == H5T_BITFIELD) {
        for (double& value : values) {
            value = static_cast<double>(std::bit_cast<std::uint64_t>(value));
        }
    }
    clear_marked_numbers(values, options);
}

std::string member_name(hid_t record_type, unsigned member) {
    std::unique_ptr<char, herr_t (*)(void*)> const name(H5Tget_member_name(record_type, member),
                                                        H5free_memory);
    return name ? name.get() : "";
}

/// One member of records that were read as they are stored.
struct Member {
    RowBuffer const& records;
    std::size_t rows;
    std::size_t offset;
    Handle type;

    [[nodiscard]] std::string_view item(std::size_t row, std::size_t size) const {
        return records.row(row).substr(offset, size);
    }
};

template <class Item>
std::vector<Item> converted(Member const& member, hid_t memory_type) {
    auto const size = H5Tget_size(member.type);
    // The items are converted in place, so there is room for the wider of the two types.
    std::vector<Item> values(member.rows * ((size + sizeof(Item) - 1) / sizeof(Item)));
    auto* const bytes = reinterpret_cast<char*>(values.data());
    for (std::size_t row = 0; row < member.rows; ++row) {
        std::memcpy(bytes + row * size, member.item(row, size).data(), size);
    }
    checked(H5Tconvert(member.type, memory_type, member.rows, bytes, nullptr, H5P_DEFAULT));
    values.resize(member.rows);
    return values;
}

std::vector<double> numbers_of(Member const& member, CellOptions const& options) {
    auto values = converted<double>(member, memory_type_for(member.type));
    finish_numbers(values, member.type, options);
    return values;
}

/// The items of an enumeration by their names, or integers in digits.
std::vector<std::string> spellings_of(Member const& member) {
    std::vector<std::string> cells(member.rows);
    auto const size = H5Tget_size(member.type);
    if (H5Tget_class(member.type) == H5T_ENUM) {
        std::map<std::string, std::string, std::less<>> names;
        for (int index = 0; index < H5Tget_nmembers(member.type); ++index) {
            std::string value(size, '\0');
            checked(H5Tget_member_value(member.type, index, value.data()));
            names[value] = member_name(member.type, index);
        }
        for (std::size_t row = 0; row < cells.size(); ++row) {
            auto const found = names.find(member.item(row, size));
            cells[row] = found != names.end() ? found->second : "";
        }
        return cells;
    }
    bool const is_signed = H5Tget_sign(member.type) != H5T_SGN_NONE;
    auto const items =
        converted<std::uint64_t>(member, is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64);
    std::ranges::transform(items, cells.begin(), [&](std::uint64_t bits) {
        return is_signed ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
    });
    return cells;
}

std::vector<std::string_view> strings_of(Member const& member) {
    auto const size = H5Tget_size(member.type);
    bool const are_pointers = checked(H5Tis_variable_str(member.type)) > 0;
    std::vector<std::string_view> cells(member.rows);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        auto const item = member.item(row, size);
        if (are_pointers) {
            char const* text = nullptr;
            std::memcpy(&text, item.data(), sizeof text);
            cells[row] = text != nullptr ? text : "";
        } else {
            cells[row] = item.substr(0, item.find('\0'));
        }
    }
    return cells;
}

bool is_table(DataSet const& set) {
    auto const dimensions = set.shape().size();
    auto const type = set.type();
    return is_numeric(type) || is_category(type)
               ? dimensions == 1 || dimensions == 2
               : H5Tget_class(type) == H5T_COMPOUND && dimensions == 1;
}

/// Whether the data set is a piece of a frame that pandas has stored.
bool belongs_to_pandas(hid_t file, io::Path path) {
    while (path.has_relative_path()) {
        path = path.parent_path();
        if (H5Aexists_by_name(file, path.c_str(), "pandas_type", H5P_DEFAULT) > 0) {
            return true;
        }
    }
    return false;
}

/// `path` if it is a data set, or the only one if `path` is empty.
std::string resolve(hid_t file, std::string const& file_name, std::string path) {
    if (!path.empty()) {
        path = (io::Path("/") / path).string();
        if (hid_t const set = H5Dopen2(file, path.c_str(), H5P_DEFAULT); set >= 0) {
            H5Dclose(set);
            return path;
        }
    }
    auto paths = data_sets_in(file);
    auto const pieces =
        std::erase_if(paths, [&](auto const& set) { return belongs_to_pandas(file, set); });
    if (pieces > 0 && (paths.empty() || path.empty())) {
        throw InputError(
            {file_name},
            "pandas' to_hdf stores a frame in pieces. Save it with to_csv, or give the "
            "frame to the Python package");
    }
    if (paths.empty()) {
        throw InputError({file_name}, "the file has no data set");
    }
    if (!path.empty()) {
        throw InputError({file_name}, unknown_name_message("data set", path, paths));
    }
    if (paths.size() > 1) {
        auto const example = std::ranges::max(paths, {}, [&](std::string const& candidate) {
            DataSet const set(file, candidate);
            return is_table(set) ? set.rows() * set.columns() : 0;
        });
        throw InputError({file_name},
                         fmt::format("the file has {} data sets. Name one, as in {}:{}",
                                     paths.size(), file_name, example));
    }
    return paths.front();
}

class DataSetTable final : public io::TableFile {
public:
    DataSetTable(io::Path const& file, std::string const& path, CellOptions options)
        : file_(open_file(file)),
          path_(resolve(file_, file.string(), path)),
          name_(fmt::format("{}:{}", file.string(), path_)),
          set_(file_, path_),
          type_(set_.type()),
          options_(std::move(options)) {
        if (!is_table(set_)) {
            throw InputError({name_},
                             fmt::format("this data set of {} dimensions is neither a vector or "
                                         "matrix of numbers nor a vector of records",
                                         set_.shape().size()));
        }
    }

    NamedTable read(Selection const& selection, Execution const& execution) override {
        return !is_numeric(type_) ||
                       (is_long_integer(type_) && io::needs_digits(pieces({}), selection))
                   ? read_all_pieces(selection, execution)
                   : matrix();
    }

    TablePieces pieces(io::PieceShare share) override {
        if (is_numeric(type_)) {
            auto const spell = [this](std::size_t first, std::size_t rows, std::size_t column) {
                RowBuffer const records(set_, first, rows, type_);
                return spellings_of(member_of(records, rows, column));
            };
            auto pieces = io::pieces_of_matrix(
                matrix(), share, is_long_integer(type_) ? spell : io::IntegerSpeller());
            pieces.cells = options_;
            return pieces;
        }
        if (set_.rows() == 0 || set_.rows() > std::numeric_limits<std::int32_t>::max()) {
            throw InputError({name_}, fmt::format("a table cannot have {} rows", set_.rows()));
        }
        Table headings(has_records() ? checked(H5Tget_nmembers(type_)) : set_.columns());
        for (unsigned member = 0; member < headings.size(); ++member) {
            headings[member].name =
                has_records() ? member_name(type_, member) : std::to_string(member + 1);
        }
        auto const read_rows = [this](std::size_t first, std::size_t rows,
                                      std::span<CellOptions const> options) {
            try {
                return read_records(first, rows, options);
            } catch (Error const& error) {
                throw unreadable(error);
            }
        };
        auto pieces = io::pieces_of_rows(name_, std::move(headings), set_.rows(), read_rows, share);
        pieces.cells = options_;
        return pieces;
    }

    void write_parts(io::RowParts const& parts, std::deque<io::OutputFile>& files) override {
        try {
            copy_rows(parts, files);
        } catch (Error const& error) {
            throw EnvironmentError(fmt::format("cannot write the parts: {}", error.what()));
        }
    }

private:
    [[nodiscard]] bool has_records() const { return H5Tget_class(type_) == H5T_COMPOUND; }

    /// A member of records, or a column of a matrix.
    [[nodiscard]] Member member_of(RowBuffer const& records, std::size_t rows, unsigned j) const {
        return {records, rows,
                has_records() ? H5Tget_member_offset(type_, j) : j * H5Tget_size(type_),
                Handle(has_records() ? H5Tget_member_type(type_, j) : H5Tcopy(type_))};
    }

    [[nodiscard]] NamedTable matrix() const {
        auto const read_rows = [this](std::size_t first, std::span<double> values) {
            try {
                set_.read(first, values.size() / set_.columns(), memory_type_for(type_),
                          values.data());
                finish_numbers(values, type_, options_);
            } catch (Error const& error) {
                throw unreadable(error);
            }
        };
        return {name_, RowStream{set_.rows(), set_.columns(), read_rows}};
    }

    [[nodiscard]] InputError unreadable(Error const& error) const {
        if (auto const filter = set_.missing_filter(); !filter.empty()) {
            return {
                {name_},
                fmt::format("it is compressed with the filter {}, which this HDF5 lacks. Save it "
                            "with gzip, or set HDF5_PLUGIN_PATH to the filter's folder",
                            excerpt(filter))};
        }
        return {{name_}, fmt::format("cannot read it: {}", error.what())};
    }

    [[nodiscard]] Table read_records(std::size_t first, std::size_t rows,
                                     std::span<CellOptions const> options) const {
        // HDF5 compares all members with each other for each read, so there is only one.
        RowBuffer const records(set_, first, rows, type_);
        Table table;
        for (unsigned member = 0; member < options.size(); ++member) {
            auto const column = member_of(records, rows, member);
            if (is_numeric(column.type)) {
                table.push_back({.numbers = numbers_of(column, options_)});
                if (is_long_integer(column.type) &&
                    io::needs_digits(table.back().numbers, options[member])) {
                    table.back() = io::column_as_spelt(spellings_of(column), options[member]);
                }
            } else if (is_category(column.type)) {
                table.push_back(io::column_as_spelt(spellings_of(column), options[member]));
            } else if (H5Tget_class(column.type) == H5T_STRING) {
                table.push_back(column_as_spelt(strings_of(column), options[member]));
            } else {
                throw InputError({name_}, fmt::format("the member {} is neither a number nor a "
                                                      "string. Save the table as CSV",
                                                      excerpt(member_name(type_, member))));
            }
        }
        return table;
    }

    void copy_rows(io::RowParts const& parts, std::deque<io::OutputFile> const& files) const {
        struct Target {
            Handle file;
            DataSet set;
            std::size_t rows_written = 0;
        };
        std::vector<Target> targets;
        for (auto const& output : files) {
            auto file = create_file(output.temporary_path());
            DataSet set(file, path_, set_, parts.sizes[targets.size()]);
            targets.push_back({std::move(file), std::move(set)});
        }
        auto const row_size = set_.columns() * H5Tget_size(type_);
        auto const block = io::rows_per_copy(row_size);
        for (std::size_t first = 0; first < set_.rows(); first += block) {
            auto const count = std::min(block, set_.rows() - first);
            RowBuffer const buffer(set_, first, count, type_);
            std::vector<std::string> dealt(targets.size());
            for (std::size_t i = 0; i < count; ++i) {
                if (Part const part = parts.part_of(first + i); part != unassigned) {
                    dealt[part] += buffer.row(i);
                }
            }
            for (std::size_t part = 0; part < targets.size(); ++part) {
                auto const rows = dealt[part].size() / row_size;
                auto& target = targets[part];
                target.set.write(target.rows_written, rows, type_, dealt[part].data());
                target.rows_written += rows;
            }
        }
        for (auto& target : targets) {
            target.set.close();
            target.file.close();
        }
    }

    Handle file_;
    std::string path_;
    std::string name_;
    DataSet set_;
    Handle type_;
    CellOptions options_;
};

}  // namespace

std::unique_ptr<io::TableFile> open_data_set_table(io::Path const& file, std::string const& path,
                                                   CellOptions const& options) {
    try {
        return std::make_unique<DataSetTable>(file, path, options);
    } catch (Error const& error) {
        throw InputError({file.string()}, fmt::format("cannot read it as HDF5: {}", error.what()));
    }
}

}  // namespace epitome::hdf5

#include "io/labels_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "epitome/core/names.hpp"
#include "epitome/core/text.hpp"
#include "epitome/table/categories.hpp"
#include "io/npy.hpp"
#include "io/text_table.hpp"

namespace epitome::io {
namespace {

bool is_whole_below(double value, std::size_t bound) {
    return value >= 0 && value < static_cast<double>(bound) && value == std::floor(value);
}

/// Whether `numbers` holds each of first, first + 1, ... once.
bool is_permutation_from(std::span<double const> numbers, double first) {
    std::vector<char> is_seen(numbers.size());
    return !numbers.empty() && std::ranges::all_of(numbers, [&](double number) {
        return is_whole_below(number - first, numbers.size()) &&
               std::exchange(is_seen[static_cast<std::size_t>(number - first)], 1) == 0;
    });
}

bool lists_each_row(Column const& column) {
    return is_permutation_from(column.numbers, 0) || is_permutation_from(column.numbers, 1);
}

/// Whether a column's name, or its lack of one, says that it numbers the rows.
bool is_index_name(std::string const& name, std::size_t position) {
    auto const lowered = lower_case(name);
    return name.empty() || name == std::to_string(position + 1) || lowered.starts_with("row") ||
           lowered.starts_with("unnamed: ") || lowered == "index" || lowered == "idx";
}

/// A file's entries, each of which gives one row a part.
class LabelsFile {
public:
    LabelsFile(Path const& path, std::string const& column, ReadOptions const& options = {})
        : name_(path.string()) {
        if (extension_of(path) == ".npy") {
            read_vector(path);
        } else {
            text_ = std::make_unique<TextTable>(path, options);
            columns_ = text_->read_columns();
        }
        try {
            parts_ = column.empty() ? find_parts() : find_column(columns_, column);
        } catch (InputError const& error) {
            refuse(error.message());
        }
        are_parts_named_ = text_ && (!column.empty() || column_called("part") == parts_);
    }

    /// Unless this is called, the entries are in the table's order.
    void use_row_numbers() { row_numbers_ = find_row_numbers(); }

    /// Drops a first line "0" above a single column, which pandas writes for a Series without a
    /// name.
    bool drop_series_name() {
        auto& numbers = columns_.front().numbers;
        if (!text_ || columns_.size() > 1 || parts().name != "1" || !parts().codes.empty() ||
            numbers.front() != 0) {
            return false;
        }
        numbers.erase(numbers.begin());
        dropped_ = 1;
        return true;
    }

    /// The parts in the table's order.
    [[nodiscard]] NamedLabels labels() const {
        if (auto const& fault = parts().fault) {
            refuse(fault->row(), "this part is a word, but the others are numbers");
        }
        auto categories = categories_of(parts());
        if (categories.has_missing) {
            refuse(std::ranges::find(categories.codes, 0) - categories.codes.begin(),
                   "the part is missing");
        }
        if (categories.names.size() < 2) {
            refuse("all rows are in one part; a split has at least two");
        }
        if (categories.names.size() == entries() && entries() > 2 && !are_parts_named_) {
            refuse(
                "no two labels are equal, so they look like rows' numbers or IDs. Give each "
                "row's part instead, or name the column with " +
                mention("label-column"));
        }
        NamedLabels result{Labels(entries()), std::move(categories.names),
                           parts().name.empty() ? std::to_string(parts_ + 1) : parts().name};
        auto const row_of = rows_of_entries(entries(), counts_rows_from_one() ? 1 : 0);
        for (std::size_t entry = 0; entry < entries(); ++entry) {
            result.labels[row_of[entry]] = categories.codes[entry];
        }
        if (auto const warning = letter_case_warning(result.column, result.names)) {
            result.warnings.emplace_back(Location{name_}, *warning);
        }
        return result;
    }

    [[nodiscard]] Column const& parts() const { return columns_[parts_]; }
    [[nodiscard]] std::size_t entries() const { return parts().rows(); }

    [[nodiscard]] bool counts_rows_from_one() const {
        return row_numbers_ && is_permutation_from(columns_[*row_numbers_].numbers, 1);
    }

    /// The row that each entry labels, in a table of `rows` rows counted from `first`.
    [[nodiscard]] std::vector<std::size_t> rows_of_entries(std::size_t rows, double first) const {
        std::vector<std::size_t> result(entries());
        std::iota(result.begin(), result.end(), 0);
        std::vector<char> is_listed(rows);
        for (std::size_t entry = 0; row_numbers_ && entry < result.size(); ++entry) {
            double const row = columns_[*row_numbers_].numbers[entry];
            if (!is_whole_below(row - first, rows)) {
                refuse(entry, fmt::format("there is no row {}: the table's rows are 0 to {}", row,
                                          rows - 1));
            }
            result[entry] = static_cast<std::size_t>(row - first);
            if (std::exchange(is_listed[result[entry]], 1) != 0) {
                refuse(entry, fmt::format("row {} is listed twice", row));
            }
        }
        return result;
    }

    [[noreturn]] void refuse(Message const& message) const { throw InputError({name_}, message); }

    [[noreturn]] void refuse(std::size_t entry, std::string const& message) const {
        throw text_ ? InputError(text_->location_of(entry + dropped_), message)
                    : InputError({name_}, fmt::format("entry {}: {}", entry, message));
    }

private:
    void read_vector(Path const& path) {
        NpyReader reader(path);
        if (reader.columns() != 1) {
            refuse(fmt::format("labels must be a vector, not {} columns", reader.columns()));
        }
        columns_ = {{.name = "part", .numbers = std::vector<double>(reader.rows())}};
        reader.read_rows(0, columns_.front().numbers);
    }

    [[nodiscard]] std::optional<std::size_t> column_called(std::string_view name) const {
        auto const found = std::ranges::find_if(
            columns_, [&](Column const& column) { return same_name(column.name, name); });
        return found == columns_.end() ? std::nullopt
                                       : std::optional<std::size_t>(found - columns_.begin());
    }

    [[nodiscard]] std::size_t find_parts() const {
        for (auto const* name : {"part", "fold", "split", "partition", "set", "subset"}) {
            if (auto const column = column_called(name)) {
                return *column;
            }
        }
        auto const is_filled = [](Column const& column) {
            return !column.codes.empty() ||
                   std::ranges::any_of(column.numbers, [](double x) { return !std::isnan(x); });
        };
        auto const filled = std::ranges::count_if(columns_, is_filled);
        if (filled > 2) {
            throw InputError("no column is called part. Name the labels with " +
                             mention("label-column"));
        }
        return filled == 2 && (!lists_each_row(columns_[1]) || lists_each_row(columns_[0])) ? 1 : 0;
    }

    /// The column `row`, or else an index out of order, first or beside the parts alone.
    [[nodiscard]] std::optional<std::size_t> find_row_numbers() const {
        auto const named = column_called("row");
        if (named && *named != parts_) {
            if (auto const& column = columns_[*named]; column.kind != Column::Kind::number) {
                refuse(column.fault ? column.fault->row() : 0, "the row is not a number");
            }
            return named;
        }
        std::size_t const other = columns_.size() == 2 ? 1 - parts_ : 0;
        auto const& index = columns_[other];
        if (other == parts_ || !lists_each_row(index) || std::ranges::is_sorted(index.numbers)) {
            return std::nullopt;
        }
        if (!is_index_name(index.name, other)) {
            refuse(fmt::format(
                "column {} may number the table's rows, and is out of order. If it does, call it "
                "row; if the labels are in the table's order, remove it",
                excerpt(index.name)));
        }
        return other;
    }

    std::string name_;
    std::unique_ptr<TextTable> text_;
    Table columns_;
    std::size_t parts_ = 0;
    bool are_parts_named_ = false;
    std::size_t dropped_ = 0;  ///< Rows of the text above the first entry.
    std::optional<std::size_t> row_numbers_;
};

}  // namespace

NamedLabels read_labels(Path const& path, std::size_t rows, std::string const& column) {
    LabelsFile file(path, column);
    bool const has_series_name = file.entries() == rows + 1 && file.drop_series_name();
    if (file.entries() != rows) {
        bool const is_one_off = file.entries() == rows + 1 || file.entries() + 1 == rows;
        file.refuse(fmt::format("{} labels for a table of {} rows. ", file.entries(), rows) +
                    (is_one_off ? "If the table's first line was misjudged, give " +
                                      mention("header") + " or " + mention("no-header") +
                                      "; if this file's was, head the labels with the word part"
                                : "Give each row's part, not the numbers of one part's rows"));
    }
    file.use_row_numbers();
    auto labels = file.labels();
    if (has_series_name) {
        labels.warnings.emplace_back(
            Location{path.string()},
            "there is one label too many, so the first, 0, is taken as pandas' header");
    }
    return labels;
}

NamedLabels read_own_labels(Path const& table, ReadOptions const& options,
                            std::string const& column) {
    return LabelsFile(table, column, options).labels();
}

Labels read_earlier_labels(Path const& path, std::size_t rows) {
    LabelsFile file(path, {});
    file.use_row_numbers();
    if (file.entries() > rows) {
        file.refuse(
            fmt::format("{} labels for a table of {} rows. To extend a split, give the "
                        "whole table: the old rows, then the new",
                        file.entries(), rows));
    }
    if (file.counts_rows_from_one()) {
        file.refuse("the rows are counted from 1. Count them from 0, or list row 0 with no part");
    }
    auto const& parts = file.parts();
    if (parts.kind != Column::Kind::number) {
        file.refuse(parts.fault ? parts.fault->row() : 0,
                    "the parts of a split to extend must be numbers from 0");
    }
    Labels labels(rows, unassigned);
    auto const row_of = file.rows_of_entries(rows, 0);
    for (std::size_t entry = 0; entry < row_of.size(); ++entry) {
        double const part = parts.numbers[entry];
        if (is_whole_below(part, rows)) {
            labels[row_of[entry]] = static_cast<Part>(part);
        } else if (!std::isnan(part) && part != unassigned) {
            file.refuse(entry, fmt::format("there is no part {}: parts count from 0", part));
        }
    }
    return labels;
}

void check_labels_format(Path const& destination) {
    constexpr std::array<std::string_view, 9> others = {".h5",  ".hdf5", ".hdf",  ".npz",    ".gz",
                                                        ".zip", ".xls",  ".xlsx", ".parquet"};
    if (auto const extension = extension_of(destination);
        std::ranges::count(others, extension) > 0) {
        throw InputError(
            {destination.string()},
            fmt::format("labels are written as .csv, .tsv or .npy, not as {}", extension));
    }
}

void write_labels(OutputFile& file, Path const& destination, LabelsView labels) {
    if (extension_of(destination) == ".npy") {
        write_npy(file, labels);
        return;
    }
    char const separator = extension_of(destination) == ".tsv" ? '\t' : ',';
    file.write(fmt::format("row{}part\n", separator));
    std::array<char, 40> line{};
    for (std::size_t row = 0; row < labels.size(); ++row) {
        file.write({line.data(), fmt::format_to(line.data(), FMT_COMPILE("{}{}{}\n"), row,
                                                separator, labels[row])});
    }
}

}  // namespace epitome::io

#include "io/labels_file.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "io/npy.hpp"
#include "labels/row_ids.hpp"
#include "table/categories.hpp"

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
            file_ = open_table(path, options);
            auto table = file_->read({}, {});
            columns_ = std::get<Table>(std::move(table.content));
            location_of_ = std::move(table.location_of);
        }
        try {
            parts_ = column.empty() ? find_parts() : find_column(columns_, column);
        } catch (InputError const& error) {
            refuse(error.message());
        }
        spell_parts();
        are_parts_named_ = file_ && (!column.empty() || column_called("part") == parts_);
    }

    /// Matches the entries to the rows by their IDs, if both have such. Returns whether it did.
    bool use_ids(TableRows const& rows, std::vector<Message>& warnings) {
        if (rows.id_heading.empty()) {
            if (columns_.size() == 3 && columns_[0].name == "row" && columns_[1].name == "part") {
                warnings.emplace_back(
                    Location{name_},
                    "the labels go to the rows by position. If the table was sorted since, give " +
                        mention("id", columns_[2].name));
            }
            return false;
        }
        if (columns_called(columns_, rows.id_heading).empty()) {
            warnings.emplace_back(
                Location{name_},
                fmt::format("there is no column {}, so the labels go to the rows by position",
                            excerpt(rows.id_heading)));
            return false;
        }
        auto const own = file_->read({.id = rows.id_heading}, {});
        rows_by_id_ = rows_with_ids(own, rows);
        pass_over_lost_rows(own, rows, warnings);
        return true;
    }

    [[nodiscard]] std::size_t lost_rows() const { return lost_rows_; }

    /// Whether these parts, one for each entry, are the record's by position or by ID.
    [[nodiscard]] bool has_checksum_of(DesignRecord const& record, LabelsView parts) const {
        LabelsChecksum sum;
        auto const row = column_called("row");
        bool const has_numbers = row && columns_[*row].kind == Column::Kind::number;
        for (std::size_t entry = 0; entry < parts.size(); ++entry) {
            double const number = has_numbers ? columns_[*row].numbers[entry] : -1;
            sum.add(is_whole_below(number, record.rows) ? static_cast<std::size_t>(number) : entry,
                    parts[entry]);
        }
        auto const id = record.options.find("id");
        if (record.labels.size() < 2 || sum.text() == record.labels.front() || !file_ ||
            id == record.options.end() || !std::holds_alternative<std::string>(id->second)) {
            return std::ranges::count(record.labels, sum.text()) > 0;
        }
        auto const& heading = std::get<std::string>(id->second);
        auto const ids = ids_of(file_->read({.id = heading}, {}), heading);
        return checksums_of(parts, ids).back() == record.labels.back();
    }

    /// The table's rows in the order of the column `row`, or else of the entries.
    [[nodiscard]] std::vector<std::size_t> earlier_order() const {
        auto order = *rows_by_id_;
        if (auto const row = column_called("row");
            row && is_permutation_from(columns_[*row].numbers, 0)) {
            for (std::size_t entry = 0; entry < order.size(); ++entry) {
                order[static_cast<std::size_t>(columns_[*row].numbers[entry])] =
                    (*rows_by_id_)[entry];
            }
        }
        return std::ranges::is_sorted(order) ? std::vector<std::size_t>() : order;
    }

    /// Unless this or `use_ids` is called, the entries are in the table's order.
    void use_row_numbers() { row_numbers_ = find_row_numbers(); }

    /// Takes parts that are not all plain numbers as they are spelt: 10mg is a name, and not 10.
    void spell_parts() {
        if (!file_ || (parts().kind == Column::Kind::text && !parts().fault)) {
            return;
        }
        auto spelt = column_at(file_->read({.id = parts_name()}, {}), parts_);
        auto const has_letter = [](std::string const& level) {
            return !parse_number(level) &&
                   std::ranges::any_of(level, [](unsigned char c) { return std::isalpha(c) != 0; });
        };
        // One word among many numbers is a slip, but a name that recurs is a part's.
        auto const counts = categories_of(spelt).counts;
        if (std::ranges::any_of(spelt.levels, has_letter) &&
            (!parts().fault || std::ranges::min(counts) > 2)) {
            columns_[parts_] = std::move(spelt);
        }
    }

    [[nodiscard]] std::string parts_name() const {
        bool const is_plain =
            columns_called(columns_, parts().name).size() == 1 && !parts().name.empty();
        return is_plain ? parts().name : std::to_string(parts_ + 1);
    }

    /// Drops a first line "0" above a single column, which pandas writes for a Series without a
    /// name.
    bool drop_series_name() {
        auto& numbers = columns_.front().numbers;
        if (!file_ || columns_.size() > 1 || parts().name != "1" || !parts().codes.empty() ||
            numbers.front() != 0) {
            return false;
        }
        numbers.erase(numbers.begin());
        dropped_ = 1;
        return true;
    }

    /// The parts in the table's order.
    [[nodiscard]] NamedLabels labels(bool may_have_gaps) const {
        if (auto const& fault = parts().fault) {
            refuse(fault->row(), "this part is a word, but the others are numbers");
        }
        auto categories = categories_of(parts());
        if (may_have_gaps && (categories.has_missing || categories.names.front() == "-1")) {
            categories.names.erase(categories.names.begin());
            std::ranges::for_each(categories.codes, [](auto& code) { --code; });
        } else if (categories.has_missing) {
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
        NamedLabels result{Labels(entries()), std::move(categories.names), parts_name()};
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
        if (rows_by_id_) {
            return *rows_by_id_;
        }
        std::vector<std::size_t> result(entries());
        std::iota(result.begin(), result.end(), 0);
        std::vector<char> is_listed(rows);
        for (std::size_t entry = 0; row_numbers_ && entry < result.size(); ++entry) {
            double const row = columns_[*row_numbers_].numbers[entry];
            if (std::isnan(row)) {
                refuse(entry, "the row's number is missing");
            }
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
        throw file_ ? InputError(location_of_(entry + dropped_), message)
                    : InputError({name_}, fmt::format("entry {}: {}", entry, message));
    }

private:
    void pass_over_lost_rows(NamedTable const& own, TableRows const& rows,
                             std::vector<Message>& warnings) {
        auto& row_of = *rows_by_id_;
        lost_rows_ = std::ranges::count(row_of, no_row);
        if (lost_rows_ == 0) {
            return;
        }
        auto const example = excerpt(
            ids_of(own, rows.id_heading)[std::ranges::find(row_of, no_row) - row_of.begin()]);
        if (lost_rows_ == row_of.size()) {
            refuse("the table has no row with the ID " + example + ", nor with any other of these");
        }
        warnings.emplace_back(Location{name_},
                              fmt::format("{} of these rows {} no longer in the table, such as {}",
                                          lost_rows_, lost_rows_ == 1 ? "is" : "are", example));
        std::vector<std::size_t> kept;
        for (std::size_t entry = 0; entry < row_of.size(); ++entry) {
            if (row_of[entry] != no_row) {
                kept.push_back(entry);
            }
        }
        auto rest = with_rows({name_, std::move(columns_), location_of_}, kept);
        columns_ = std::get<Table>(std::move(rest.content));
        location_of_ = std::move(rest.location_of);
        std::erase(row_of, no_row);
    }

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
    std::unique_ptr<TableFile> file_;  ///< Null for a vector.
    std::function<Location(std::size_t)> location_of_;
    Table columns_;
    std::size_t parts_ = 0;
    bool are_parts_named_ = false;
    std::size_t lost_rows_ = 0;
    std::size_t dropped_ = 0;  ///< Rows of the text above the first entry.
    std::optional<std::size_t> row_numbers_;
    std::optional<std::vector<std::size_t>> rows_by_id_;  ///< For each entry.
};

/// Each entry's part as a number, or NaN. If the parts have names, `names` gets them in that order.
std::vector<double> numbered_parts(LabelsFile const& file, std::vector<std::string> const& asked,
                                   std::vector<std::string>& names) {
    auto const& parts = file.parts();
    if (parts.fault) {
        file.refuse(parts.fault->row(),
                    "the parts of a split to extend must be numbers from 0, or all have names");
    }
    auto const levels = categories_of(parts);
    std::vector const found(levels.names.begin() + (levels.has_missing ? 1 : 0),
                            levels.names.end());
    auto const is_asked = [&](std::string const& name) {
        return std::ranges::count(asked, name) > 0;
    };
    if (parts.kind != Column::Kind::text &&
        (found.empty() || !std::ranges::all_of(found, is_asked))) {
        return parts.numbers;
    }
    names = asked.empty() ? found : asked;
    std::vector<double> numbers(levels.codes.size(), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t entry = 0; entry < numbers.size(); ++entry) {
        if (auto const& name = levels.names[levels.codes[entry]]; !name.empty() && name != "-1") {
            auto const known = std::ranges::find(names, name);
            if (known == names.end()) {
                file.refuse(entry, unknown_name_message("part", name, names));
            }
            numbers[entry] = static_cast<double>(known - names.begin());
        }
    }
    return numbers;
}

}  // namespace

std::string heading_of_ids(Table const& headings, std::string const& id) {
    if (id.empty()) {
        return {};
    }
    auto const& heading = headings[find_column(headings, id)].name;
    // The labels' own columns have these two headings, and a number would pass for a row of data.
    bool const is_unfit = heading.empty() || same_name(heading, "row") ||
                          same_name(heading, "part") || parse_number(heading);
    return is_unfit ? "id" : heading;
}

TableRows rows_of(TablePieces const& pieces, std::size_t piece, std::string const& id) {
    auto const options = cell_options_for(pieces.headings, {.id = id}, pieces.cells);
    std::size_t const column = id.empty() ? 0 : find_column(pieces.headings, id);
    auto const cells = std::move(pieces.read(piece, options)[column]);
    TableRows rows{cells.rows(), heading_of_ids(pieces.headings, id)};
    auto const ids = id.empty() ? Categories() : categories_of(cells);
    for (auto const code : ids.codes) {
        rows.ids.push_back(ids.names[code]);
    }
    return rows;
}

TableRows rows_of(TableFile& table, std::string const& id) {
    auto const pieces = table.pieces({});
    TableRows rows;
    for (std::size_t piece = 0; piece < pieces.places.size(); ++piece) {
        auto own = rows_of(pieces, piece, id);
        rows.count += own.count;
        rows.id_heading = own.id_heading;
        std::ranges::move(own.ids, std::back_inserter(rows.ids));
    }
    return rows;
}

TableRows rows_of(NamedTable const& table, std::string const& id) {
    if (id.empty()) {
        return {table.rows()};
    }
    auto ids = ids_of(table, id);
    return {table.rows(), heading_of_ids(headings_of(table), id), std::move(ids)};
}

NamedLabels read_labels(Path const& path, TableRows const& table, std::string const& column) {
    LabelsFile file(path, column);
    auto const rows = table.count;
    std::vector<Message> warnings;
    if (file.use_ids(table, warnings)) {
        if (file.entries() < rows) {
            file.refuse(
                fmt::format("the row with the ID {} has no label",
                            excerpt(first_id_left_out(file.rows_of_entries(rows, 0), table))));
        }
        auto labels = file.labels(table.may_have_gaps);
        labels.earlier_order = file.earlier_order();
        labels.warnings.insert(labels.warnings.end(), warnings.begin(), warnings.end());
        return labels;
    }
    bool const has_series_name = file.entries() == rows + 1 && file.drop_series_name();
    if (file.entries() != rows) {
        bool const is_one_off = file.entries() == rows + 1 || file.entries() + 1 == rows;
        auto cause = Message(fmt::format("{} labels for a table of {} rows", file.entries(), rows));
        if (file.entries() > rows) {
            cause += ". If rows were deleted from the table, put them back";
        }
        if (is_one_off) {
            cause += ". If the table's first line was misjudged, give " + mention("header") +
                     " or " + mention("no-header") +
                     "; if this file's was, head the labels with the word part";
        } else if (file.entries() < rows) {
            cause += ". Give each row's part, not the numbers of one part's rows";
        }
        file.refuse(cause);
    }
    file.use_row_numbers();
    auto labels = file.labels(table.may_have_gaps);
    labels.warnings.insert(labels.warnings.end(), warnings.begin(), warnings.end());
    if (has_series_name) {
        labels.warnings.emplace_back(
            Location{path.string()},
            "there is one label too many, so the first, 0, is taken as pandas' header");
    }
    return labels;
}

NamedLabels read_own_labels(Path const& table, ReadOptions const& options,
                            std::string const& column, bool may_have_gaps) {
    return LabelsFile(table, column, options).labels(may_have_gaps);
}

NamedLabels read_earlier_labels(Path const& path, TableRows const& table,
                                std::vector<std::string> const& part_names,
                                std::string const& column, ReadOptions const& options) {
    LabelsFile file(path, column, options);
    auto const rows = table.count;
    NamedLabels result{Labels(rows, unassigned), {}, file.parts_name()};
    if (!file.use_ids(table, result.warnings)) {
        file.use_row_numbers();
    }
    result.lost_rows = file.lost_rows();
    if (file.entries() > rows) {
        file.refuse(
            fmt::format("{} labels for a table of {} rows. To extend a split, give the "
                        "whole table: the old rows, then the new. Rows may be deleted only with ",
                        file.entries(), rows) +
            mention("id"));
    }
    if (file.counts_rows_from_one()) {
        file.refuse("the rows are counted from 1. Count them from 0, or list row 0 with no part");
    }
    auto const parts = numbered_parts(file, part_names, result.names);
    auto& labels = result.labels;
    auto const row_of = file.rows_of_entries(rows, 0);
    for (std::size_t entry = 0; entry < row_of.size(); ++entry) {
        double const part = parts[entry];
        if (is_whole_below(part, rows)) {
            labels[row_of[entry]] = static_cast<Part>(part);
        } else if (!std::isnan(part) && part != unassigned) {
            file.refuse(entry, fmt::format("there is no part {}: parts count from 0", part));
        }
    }
    return result;
}

bool has_labels_of(Path const& path, std::string const& column, DesignRecord const& record) {
    Peek const peek;
    try {
        LabelsFile const file(path, column);
        std::vector<std::string> names;
        auto const numbers = numbered_parts(file, record.part_names, names);
        Labels parts(numbers.size());
        std::ranges::transform(numbers, parts.begin(), [](double number) {
            return is_whole_below(number, std::numeric_limits<Part>::max())
                       ? static_cast<Part>(number)
                       : unassigned;
        });
        return file.has_checksum_of(record, parts);
    } catch (InputError const&) {
        return false;
    }
}

}  // namespace epitome::io

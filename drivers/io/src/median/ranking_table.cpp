/// Tables in TSV and CSV that are no lists of pairs, but hold one permutation a row or a column.
#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/text.hpp"
#include "formats.hpp"
#include "words.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t most_cells_of_a_pair = 3;

struct NumberTable {
    std::vector<std::string> header;  ///< Of the numbers' columns. Empty if there is none.
    std::vector<std::string> labels;  ///< Of the rows. Empty if there are none.
    bool labels_are_items = false;    ///< Whether the header says so.
    Matrix<Element> numbers;
    std::vector<std::size_t> lines;
};

/// Takes the first row for the header, unless it has only whole numbers after its first cell.
std::vector<std::string> header_in(TableRows const& row) {
    std::vector<std::string> cells;
    bool is_header = row[0U].empty();
    for (std::size_t column = 1; column < row.width(); ++column) {
        is_header = is_header || !parse_whole(row[column]);
    }
    for (std::size_t column = 0; is_header && column < row.width(); ++column) {
        cells.emplace_back(row.name(column));
    }
    return cells;
}

/// Moves to the first row of three or more cells. Shorter ones above it are a title only if it is a
/// header, so false is returned if it is not.
bool pass_title(TableRows& row) {
    constexpr int most_title_rows = 19;
    for (int passed = 0; passed <= most_title_rows && row.next(); ++passed) {
        if (row.width() >= most_cells_of_a_pair) {
            return passed == 0 || !header_in(row).empty();
        }
    }
    return false;
}

/// The columns from `first` on. Beside enough numbers, those that have none are left out, such as
/// the times, names and notes in a survey's export.
std::vector<std::size_t> number_columns(std::string_view text, Path const& path,
                                        std::size_t first_line, std::size_t first,
                                        std::size_t width) {
    constexpr std::size_t lines_sampled = 1000;
    std::vector<bool> has_number(width);
    for (TableRows row(text, path); row.next() && row.line() < first_line + lines_sampled;) {
        for (std::size_t column = first; row.line() >= first_line && column < width; ++column) {
            has_number[column] = has_number[column] || parse_decimal(row[column]);
        }
    }
    bool const keeps_all =
        std::cmp_less(std::ranges::count(has_number, true), most_cells_of_a_pair);
    std::vector<std::size_t> columns;
    for (std::size_t column = first; column < width; ++column) {
        if (keeps_all || has_number[column]) {
            columns.push_back(column);
        }
    }
    return columns;
}

/// Nothing unless the table is whole numbers, apart from a header and columns of labels.
/// With `has_ids`, nothing unless a heading stands above a first column that would otherwise count
/// as numbers; that column is then the labels.
std::optional<NumberTable> read_number_table(std::string_view text, Path const& path,
                                             bool has_ids) {
    TableRows row(text, path);
    if (!pass_title(row)) {
        return std::nullopt;
    }
    auto const width = row.width();
    NumberTable table{.header = header_in(row)};
    auto& header = table.header;
    if (column_headed(header, Heading::target) || column_headed(header, Heading::confidence) ||
        column_headed(header, Heading::cost) || (!header.empty() && !row.next())) {
        return std::nullopt;
    }
    table.labels_are_items = column_headed(header, Heading::source) == 0U;
    bool const has_names = !parse_whole(row[0U]);
    bool const shows_labels =
        has_names || table.labels_are_items || (!header.empty() && header[0].empty());
    if (has_ids && (shows_labels || header.empty())) {
        return std::nullopt;
    }
    bool const has_labels = shows_labels || has_ids;
    if (has_labels && width == most_cells_of_a_pair && (header.empty() || !has_names)) {
        return std::nullopt;
    }
    auto const columns = number_columns(text, path, row.line(), has_labels ? 1 : 0, width);
    std::vector<Element> numbers;
    for (bool has_row = true; has_row; has_row = row.next()) {
        for (auto const column : columns) {
            auto const number = parse_whole(row[column]);
            if (row.width() > width || number < unmatched ||
                number >= std::numeric_limits<Element>::max()) {
                return std::nullopt;
            }
            numbers.push_back(static_cast<Element>(*number));
        }
        if (has_labels) {
            table.labels.emplace_back(row.name(0));
        }
        table.lines.push_back(row.line());
    }
    if (!header.empty()) {
        auto const all_names = std::exchange(header, {});
        for (auto const column : columns) {
            header.push_back(all_names[column]);
        }
    }
    table.numbers = {std::move(numbers), table.lines.size(), columns.size()};
    return table;
}

/// Whether the numbers rise by one from `base`.
bool counts_up_from(Element base, CorrespondenceView numbers) {
    return std::ranges::all_of(numbers, [&](Element number) { return number == base++; });
}

bool all_rows_are_permutations(Matrix<Element> const& numbers) {
    for (std::size_t k = 0; k < numbers.rows(); ++k) {
        Correspondence sorted(numbers.row(k).begin(), numbers.row(k).end());
        std::ranges::sort(sorted);
        if (!counts_up_from(0, sorted) && !counts_up_from(1, sorted)) {
            return false;
        }
    }
    return numbers.columns() > 1;
}

Matrix<Element> transposed(Matrix<Element> const& numbers) {
    Matrix<Element> turned(numbers.columns(), numbers.rows());
    for (std::size_t k = 0; k < numbers.rows(); ++k) {
        for (std::size_t i = 0; i < numbers.columns(); ++i) {
            turned(i, k) = numbers(k, i);
        }
    }
    return turned;
}

/// Whether `names` are the numbers that pandas gives to rows or columns without names.
bool are_default_names(std::vector<std::string> const& names) {
    std::int64_t next = 0;
    return std::ranges::all_of(names,
                               [&](auto const& name) { return parse_whole(name) == next++; });
}

/// The sources' names for ImageRows.
std::vector<std::string> as_sources(std::vector<std::string> const& names, Path const& path) {
    auto sorted = names;
    std::ranges::sort(sorted);
    if (auto const twin = std::ranges::adjacent_find(sorted); twin != sorted.end()) {
        throw InputError({path.string()},
                         fmt::format("two of the ranked items are called {}", excerpt(*twin)));
    }
    if (!sorted.empty() && sorted.front().empty()) {
        throw InputError({path.string()}, "one of the ranked items has no name");
    }
    return are_default_names(names) ? std::vector<std::string>() : names;
}

std::optional<ImageRows> rankings_in(NumberTable table, Path const& path, ReadingNotes& notes) {
    auto columns = transposed(table.numbers);
    bool const by_columns = !table.labels.empty() && all_rows_are_permutations(columns);
    bool const is_data_frame =
        table.header.size() > most_cells_of_a_pair && are_default_names(table.header);
    bool const by_rows = !table.labels_are_items && (all_rows_are_permutations(table.numbers) ||
                                                     (is_data_frame && !by_columns));
    if (by_rows && by_columns && !is_data_frame) {
        throw InputError({path.string()},
                         "both the rows and the columns of this table could be rankings. Head a "
                         "first column of names 'item', or save permutation rows alone as .txt");
    }
    if (!by_rows && !by_columns) {
        return std::nullopt;
    }
    notes.warnings.push_back(
        fmt::format("{}: read as {}. If it is a list of pairs, call two columns source and target",
                    path.string(), by_rows ? "permutation rows" : "one ranking a column"));
    if (by_rows) {
        return ImageRows{.images = std::move(table.numbers),
                         .columns = as_sources(table.header, path),
                         .lines = std::move(table.lines)};
    }
    for (std::size_t k = table.header.size(); k < columns.rows(); ++k) {
        table.header.push_back(fmt::format("column {}", k + 2));
    }
    return ImageRows{.images = std::move(columns),
                     .columns = as_sources(table.labels, path),
                     .row_names = std::move(table.header)};
}

/// A first column of numbers is taken for IDs only if the table fits no other way.
std::optional<ImageRows> read_rankings(std::string_view text, Path const& path,
                                       ReadingNotes& notes) {
    auto const read = [&](bool has_ids) {
        auto table = read_number_table(text, path, has_ids);
        return table ? rankings_in(std::move(*table), path, notes) : std::nullopt;
    };
    if (auto rows = read(false)) {
        return rows;
    }
    return read(true);
}

/// Whether the table starts with one number a line, or with more different numbers than a pair has.
bool starts_with_bare_images(std::string_view text, Path const& path) {
    TableRows row(text, path);
    if (!row.next()) {
        return false;
    }
    if (row.size() == 1) {
        return parse_whole(row[0U]) && row.next() && row.size() == 1;
    }
    if (row.width() <= most_cells_of_a_pair) {
        return false;
    }
    std::vector<std::int64_t> images;
    for (std::size_t column = 0; column < row.width(); ++column) {
        auto const image = row[column].empty() ? unmatched : parse_whole(row[column]);
        if (!image) {
            return false;
        }
        images.push_back(*image);
    }
    std::ranges::sort(images);
    return std::adjacent_find(std::ranges::lower_bound(images, 0), images.end()) == images.end();
}

/// A first row 0,1,2,... may be pandas' header. It surely is if the other rows count from 1.
void settle_counting_first_row(ImageRows& rows, Path const& path, ReadingNotes& notes) {
    auto& images = rows.images;
    if (images.rows() < 2 || !rows.columns.empty() || !counts_up_from(0, images.row(0))) {
        return;
    }
    auto const rest = images.values().subspan(images.columns());
    bool const is_header = std::ranges::min(rest) > 0;
    notes.warnings.push_back(fmt::format(
        "{}:{}: {}", path.string(), rows.lines.front(),
        is_header ? "taken for a header, as the other rows count from 1"
                  : "this row votes as the identity. If it is a header, as pandas writes one, "
                    "remove it"));
    if (is_header) {
        images = {std::vector(rest.begin(), rest.end()), images.rows() - 1, images.columns()};
        rows.lines.erase(rows.lines.begin());
    }
}

bool starts_with_whole_number(std::string_view text, Path const& path) {
    TableRows row(text, path);
    return row.next() && parse_whole(row[0U]);
}

}  // namespace

std::optional<NamedInput> read_ranking_table(std::string_view text, Path const& path,
                                             ReadingNotes& notes) {
    bool const is_bare = starts_with_whole_number(text, path);
    bool const is_no_pair_list = starts_with_bare_images(text, path);
    auto rows = is_bare && is_no_pair_list ? std::nullopt : read_rankings(text, path, notes);
    if (!rows && is_no_pair_list) {
        notes.warnings.push_back(fmt::format(
            "{}: read as permutation rows, as a list of pairs has two or three numbers in a row",
            path.string()));
        rows = std::get<ImageRows>(read_text_rows(text, path).content);
    }
    if (!rows) {
        return std::nullopt;
    }
    if (is_bare && !rows->lines.empty()) {
        settle_counting_first_row(*rows, path, notes);
    }
    return NamedInput{path.string(), std::move(*rows)};
}

}  // namespace epitome::io

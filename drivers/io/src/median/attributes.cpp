/// Tables of the targets' attribute vectors.
#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/text.hpp"
#include "epitome/jobs/element_names.hpp"
#include "io/npy.hpp"
#include "row_numbers.hpp"
#include "side_files.hpp"

namespace epitome::io {
namespace {

/// How usual the heading is for the targets' names: 0 for not at all.
std::size_t fitness_for_names(std::string_view heading) {
    constexpr std::array<std::string_view, 5> rising = {"name", "element", "node", "id", "target"};
    auto const* const found = std::ranges::find(rising, lower_case(heading));
    return found == rising.end() ? 0 : found - rising.begin() + 1;
}

template <class Test>
bool any_attribute_cell(TableRows const& row, Test const& test) {
    for (std::size_t column = 0; column < row.width(); ++column) {
        if (test(row[column])) {
            return true;
        }
    }
    return false;
}

/// Whether `row`, which no data precedes, is data and not a title or the header. A header may have
/// numbers too, as pandas writes it, but then also a usual word or a blank above the index.
bool starts_attributes(TableRows const& row, TableRows const* below) {
    if (!any_attribute_cell(row, parse_decimal) || any_attribute_cell(row, fitness_for_names)) {
        return false;
    }
    if (below == nullptr) {
        return true;
    }
    bool const is_above_header =
        any_attribute_cell(*below, fitness_for_names) && !any_attribute_cell(*below, parse_decimal);
    return !is_above_header && !(row[0U].empty() && !(*below)[0U].empty()) &&
           (row.width() > 1 || below->width() == 1);
}

/// Whether `row` has numbers for headings, such as years, or 0, 1, ... as in pandas' default.
bool is_header_of_numbers(TableRows const& row, TableRows const& below,
                          KnownElements const& targets) {
    RowCounting counting;
    for (std::size_t column = 0; column < row.width(); ++column) {
        counting.add(whole_number(row[column]) ? parse_decimal(row[column]) : std::nullopt);
    }
    if (counting.counts() && !whole_number(below[0U])) {
        return true;
    }
    auto const is_target = [&](std::string_view cell) { return targets.index_of(cell); };
    return !parse_decimal(row[0U]) && !row[0U].empty() && !is_target(row[0U]) &&
           !any_attribute_cell(
               row,
               [](std::string_view cell) { return parse_decimal(cell) && !whole_number(cell); }) &&
           is_target(below[0U]);
}

struct AttributeColumn {
    std::string heading = {};
    bool has_number = false;
    bool is_whole = true;
    RowCounting counting = {};
    std::vector<bool> has_target = {};  ///< Empty until it has one.
    std::size_t targets = 0;            ///< How many different ones it has.

    void add(std::string_view cell, KnownElements const& known) {
        auto const number = parse_decimal(cell);
        has_number = has_number || number;
        is_whole = is_whole && whole_number(cell);
        counting.add(number);
        if (auto const target = known.index_of(cell)) {
            has_target.resize(known.size());
            targets += has_target[*target] ? 0 : 1;
            has_target[*target] = true;
        }
    }
};

struct AttributeSurvey {
    std::size_t first_line = 0;
    std::size_t rows = 0;
    bool has_header = false;
    std::vector<AttributeColumn> columns = {};
};

AttributeSurvey survey_attributes(std::string_view text, Path const& path,
                                  KnownElements const& targets, ReadingNotes& notes) {
    AttributeSurvey survey;
    auto& columns = survey.columns;
    TableRows row(text, path);
    TableRows below(text, path);
    below.next();
    while (survey.first_line == 0 && row.next()) {
        bool const has_below = below.next();
        if (starts_attributes(row, has_below ? &below : nullptr)) {
            if (survey.has_header || !has_below || !is_header_of_numbers(row, below, targets)) {
                survey.first_line = row.line();
                break;
            }
            notes.warnings.push_back(fmt::format(
                "{}:{}: taken for a header, as it names none of the inputs' targets. If it is "
                "data, put a header above it",
                path.string(), row.line()));
        }
        // R writes no heading above its row names.
        std::size_t const shift = has_below && below.width() == row.size() + 1 ? 1 : 0;
        columns.assign(row.size() + shift, {});
        for (std::size_t column = 0; column < row.size(); ++column) {
            columns[column + shift].heading = row[column];
        }
        survey.has_header = row.width() > 1;
    }
    for (bool more = survey.first_line > 0; more; more = row.next()) {
        ++survey.rows;
        columns.resize(std::max(columns.size(), row.width()));
        for (std::size_t column = 0; column < columns.size(); ++column) {
            columns[column].add(row[column], targets);
        }
    }
    return survey;
}

/// The column with the most targets, where numbers count only if all are there. Between equals a
/// usual heading decides, then text, then the order. None means that the rows are in order.
std::optional<std::size_t> column_of_targets(AttributeSurvey const& survey, Path const& path,
                                             KnownElements const& targets, ReadingNotes& notes) {
    auto const& columns = survey.columns;
    auto const merit = [&](AttributeColumn const& column) {
        bool const counts = column.targets == targets.size() || !column.has_number;
        return std::tuple(counts ? column.targets : 0, fitness_for_names(column.heading),
                          !column.has_number && !targets.are_whole_numbers());
    };
    auto const best = std::ranges::max_element(columns, {}, merit);
    auto const [found, fitness, is_text] = merit(*best);
    if (found == 0 && fitness == 0 && targets.are_whole_numbers() && !columns[0].is_whole &&
        columns[0].has_number) {
        notes.warnings.push_back(
            fmt::format("{}: no column names the targets, so the rows are taken in their order",
                        path.string()));
        return std::nullopt;
    }
    auto const is_as_good = [&](auto const& other) { return merit(other) == merit(*best); };
    if (auto const rival = std::find_if(best + 1, columns.end(), is_as_good);
        found > 0 && rival != columns.end() && rival->has_number) {
        notes.warnings.push_back(fmt::format(
            "{}: column {} is read as the targets, though column {} has them too. To choose, head "
            "one target",
            path.string(), best - columns.begin() + 1, rival - columns.begin() + 1));
    }
    return best - columns.begin();
}

std::vector<std::size_t> columns_of_attributes(AttributeSurvey const& survey,
                                               std::optional<std::size_t> names, Path const& path,
                                               ReadingNotes& notes) {
    std::vector<std::size_t> attributes;
    for (std::size_t i = 0; i < survey.columns.size(); ++i) {
        auto const& column = survey.columns[i];
        auto const warn = [&](std::string_view what) {
            notes.warnings.push_back(fmt::format("{}: column {} {}", path.string(), i + 1, what));
        };
        if (i == names || (i == 0 && survey.has_header && column.heading.empty())) {
            continue;
        }
        bool const counts = column.is_whole && column.counting.counts();
        bool const leads = i == 0 && names && survey.columns.size() > 2;
        if (!column.has_number) {
            warn("has no numbers and is left out");
        } else if (column.is_whole && heading_has_word(column.heading, {"id", "unnamed"})) {
            warn("identifies the rows and is left out. To use it, give it another heading");
        } else if (counts && (survey.has_header ? may_head_row_numbers(column.heading) : leads)) {
            warn("counts the rows and is left out. To use it, give it another heading");
        } else {
            if (counts && leads) {
                warn("is read as an attribute, but may only count the rows. If so, head it id");
            } else if (fitness_for_names(column.heading) > 0) {
                warn(
                    fmt::format("is read as an attribute, though it is headed {}", column.heading));
            }
            attributes.push_back(i);
        }
    }
    return attributes;
}

NamedAttributes read_attribute_table(Path const& path, KnownElements const& targets,
                                     ReadingNotes& notes) {
    auto const text = read_text(path);
    auto const survey = survey_attributes(text, path, targets, notes);
    auto const names =
        survey.rows == 0 ? std::nullopt : column_of_targets(survey, path, targets, notes);
    auto const attributes = columns_of_attributes(survey, names, path, notes);
    if (attributes.empty()) {
        throw InputError({path.string()}, "no row has both a target's name and its attributes");
    }
    NamedAttributes table{path.string()};
    std::vector<double> values;
    for (TableRows row(text, path); row.next();) {
        if (row.line() < survey.first_line) {
            continue;
        }
        for (auto const column : attributes) {
            auto const value = parse_decimal(row[column]);
            if (!value) {
                row.refuse(fmt::format("column {} needs a finite number in each row, but has {}",
                                       column + 1,
                                       row[column].empty() ? "none" : excerpt(row[column])));
            }
            values.push_back(*value);
        }
        if (names) {
            table.targets.push_back(targets.spelling_of(row.name(*names)));
        }
        table.lines.push_back(row.line());
    }
    table.values = {std::move(values), table.lines.size(), attributes.size()};
    return table;
}

}  // namespace

NamedAttributes read_attributes(Path const& path, KnownElements const& targets,
                                ReadingNotes& notes) {
    if (extension_of(path) != ".npy") {
        return read_attribute_table(path, targets, notes);
    }
    NpyReader reader(path);
    Matrix<double> values(reader.rows(), reader.columns());
    if (values.values().empty()) {
        throw InputError({path.string()}, "the array is empty");
    }
    reader.read_rows(0, values.values());
    return {path.string(), std::move(values)};
}

}  // namespace epitome::io

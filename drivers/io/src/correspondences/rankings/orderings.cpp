/// Orderings: the names or IDs of items, best first, with one ordering in a file, a row or a
/// column.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/rankings/grid.hpp"
#include "correspondences/rankings/readers.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {
namespace {

/// The columns whose headings name places, best first. Empty unless there are two or more.
Indices columns_of_places(CellTable const& table) {
    std::multimap<std::size_t, std::size_t> places;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        if (auto const place = place_in_heading(table.header()[column])) {
            places.emplace(*place, column);
        }
    }
    Indices columns;
    for (auto const& [place, column] : places) {
        columns.push_back(column);
    }
    return columns.size() > 1 ? columns : Indices();
}

/// Gives the grid the numbers of its names as values. Returns how often each name stands.
Indices number_names(Sheet const& sheet, Grid& grid) {
    TextIndex names;
    Indices mentions;
    grid.values.assign(grid.columns.size(), {});
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        for (std::size_t const row : grid.rows) {
            auto const item = sheet.item(row, grid.columns[j]);
            std::size_t const number = names.number_of(item);
            mentions.resize(std::max(mentions.size(), number + 1));
            mentions[number] += item.empty() ? 0 : 1;
            grid.values[j].push_back(item.empty() ? NAN : static_cast<double>(number));
        }
    }
    return mentions;
}

/// Whether the column counts the rows, as places do.
bool counts_rows(CellTable const& table, Indices const& rows, std::size_t column) {
    auto const first = rows.empty() ? std::nullopt : rank_in(table.cell(rows.front(), column));
    return rows.size() > 1 && (first == 0.0 || first == 1.0) &&
           std::ranges::all_of(rows, [&](std::size_t row) {
               return rank_in(table.cell(row, column)) ==
                      *first + static_cast<double>(row - rows.front());
           });
}

bool holds_only_numbers(Sheet const& sheet, std::size_t column) {
    return sheet.has_numbers(column) &&
           std::ranges::all_of(indices_between(1, sheet.table.rows()), [&](std::size_t row) {
               return sheet.table.is_missing_number(sheet.table.cell(row, column)) ||
                      parse_decimal(sheet.table.cell(row, column));
           });
}

bool heads_a_list(std::string_view cell) {
    auto const word = lower_case(cell);
    return word == "name" || word == "names" || word == "choice" || word == "order" ||
           speaks_of_bookkeeping(cell) || heads_names(cell);
}

// Items recur between orderings. So in a table where some do, a first row or column of which no
// cell recurs holds labels.
Grid grid_of_orderings(Sheet const& sheet) {
    auto const& table = sheet.table;
    Grid grid = {sheet.rows(), sheet.free(), sheet.roles.judge, table.header()};
    // Numbers beside names are no items, but a first column of them may label the rows.
    if (auto const names = sheet.free(false); names.size() > 1) {
        std::erase_if(grid.columns, [&](std::size_t j) {
            return !(j == 0 && counts_rows(table, grid.rows, 0)) && holds_only_numbers(sheet, j);
        });
    }
    if (grid.rows.size() < 2 || grid.columns.empty()) {
        return grid;
    }
    bool const is_list = grid.columns.size() == 1;
    Indices const mentions = is_list ? Indices{0} : number_names(sheet, grid);
    bool const some_recur = std::ranges::max(mentions) > 1;
    auto const is_single = [&](double name) {
        return std::isnan(name) || mentions[static_cast<std::size_t>(name)] == 1;
    };
    std::size_t const first = grid.columns.front();
    if (table.header().empty() && !table.is_header_stated() &&
        (is_list ? heads_a_list(table.cell(0, first))
                 : some_recur && std::ranges::all_of(grid.values, [&](auto const& column) {
                       return is_single(column[0]);
                   }))) {
        take_first_row(sheet, grid);
    }
    if (grid.labels || is_list) {
        return grid;
    }
    auto const heading = grid.heading(first);
    // Among numeric IDs, a column that counts the rows could be an ordering too.
    bool const is_plain = (!grid.headings.empty() && heading.empty()) ||
                          is_headed(table.header(), first, Heading::position) ||
                          (counts_rows(table, grid.rows, first) &&
                           (!sheet.has_numbers(grid.columns.back()) || heads_names(heading)));
    if (is_plain || ((!grid.headings.empty() || !sheet.has_numbers(first)) && some_recur &&
                     std::ranges::all_of(grid.values.front(), is_single))) {
        if (!is_plain && !speaks_of_voters(heading)) {
            sheet.warn(sheet.called(first) + " is taken for labels, as none of its names recurs");
        }
        grid.labels = first;
        grid.columns.erase(grid.columns.begin());
        grid.values.erase(grid.values.begin());
    }
    return grid;
}

Direction direction_of_orderings(Sheet const& sheet, Grid& grid) {
    auto const& table = sheet.table;
    if (auto const given = given_direction(sheet, grid)) {
        return *given;
    }
    if (grid.labels && is_headed(table.header(), *grid.labels, Heading::position)) {
        return Direction::column;
    }
    Fit const of_rows = fit_along(grid, Direction::row);
    Fit const of_columns = fit_along(grid, Direction::column);
    double const lead = of_rows.distinct_share - of_columns.distinct_share;
    if (of_rows.repeats.empty() != of_columns.repeats.empty() || std::abs(lead) > clear_lead) {
        // A single repeat may be a slip in one ballot.
        if (lead < 0 && of_rows.repeats.size() == 1 && table.header().empty()) {
            auto const [row, column] = of_rows.repeats.front();
            sheet.notes.warnings.emplace_back(
                table.location_of(row),
                fmt::format("this row has {} twice, so each column is read as an ordering. ",
                            excerpt(table.cell(row, column))) +
                    naming_direction());
        }
        return lead < 0 ? Direction::column : Direction::row;
    }
    if (auto const worded = worded_direction(sheet, grid)) {
        return *worded;
    }
    throw InputError(
        {table.name()},
        "the rows or the columns of this table could be the orderings. " + naming_direction());
}

/// Whether each row has one item. Several columns that share names are orderings side by side.
bool is_long_table(Sheet const& sheet, std::optional<std::size_t> ranks) {
    auto const& [table, roles, notes] = sheet;
    if (roles.source || roles.by || table.columns() < 2) {
        return roles.source.has_value();
    }
    Indices others = sheet.free();
    std::erase(others, ranks);
    bool const has_items =
        std::ranges::any_of(others, [&](auto j) { return speaks_of_items(sheet.heading(j)); });
    bool const has_judges = roles.judge || speaks_of_voters(sheet.heading(0));
    return !sheet.share_names(others) &&
           (has_items || ranks || (table.columns() == 2 && has_judges));
}

}  // namespace

// Rank1 and Rank2 may also head two judges' ranks of the items in the first column.
bool has_orderings_by_headings(Sheet const& sheet) {
    Grid grid = {.columns = columns_of_places(sheet.table)};
    if (grid.columns.empty() || sheet.table.rows() == 0) {
        return false;
    }
    auto const may_hold_ranks = [&](std::size_t column) {
        auto const heading = lower_case(sheet.heading(column));
        return (heading.starts_with("rank") || heading.starts_with("p")) &&
               sheet.has_numbers(column);
    };
    if (grid.columns.front() == 0 || !std::ranges::all_of(grid.columns, may_hold_ranks) ||
        speaks_of_voters(sheet.heading(0))) {
        return true;
    }
    grid.rows = sheet.rows();
    number_names(sheet, grid);
    auto const is_rank = [&](std::size_t row) {
        return rank_in(sheet.table.cell(row, grid.columns.front())) <=
               static_cast<double>(grid.rows.size());
    };
    return !speaks_of_items(sheet.heading(0)) && fit_along(grid, Direction::row).repeats.empty() &&
           (!fit_along(grid, Direction::column).repeats.empty() ||
            !std::ranges::all_of(grid.rows, is_rank));
}

Inputs read_orderings(Sheet sheet) {
    auto const& [table, roles, notes] = sheet;
    Grid grid = {sheet.rows(), roles.by == Direction::column ? Indices() : columns_of_places(table),
                 roles.judge};
    auto const ranks = roles.target ? roles.target : sheet.headed(Heading::position);
    if (grid.columns.empty() && is_long_table(sheet, ranks)) {
        return read_long_table(sheet, ranks, Numbers::ranks);
    }
    if (roles.by != Direction::column) {
        sheet.take_counts();
    }
    if (grid.columns.empty()) {
        grid = grid_of_orderings(sheet);
        grid.by_rows = grid.rows.empty() || grid.columns.empty() ||
                       direction_of_orderings(sheet, grid) == Direction::row;
    } else if (!grid.labels && std::ranges::count(grid.columns, 0) == 0 && roles.count != 0U) {
        grid.labels = 0;
    }
    for (std::size_t const column : sheet.free(true)) {
        if (std::ranges::count(grid.columns, column) == 0 && holds_only_numbers(sheet, column) &&
            !counts_rows(table, grid.rows, column)) {
            sheet.warn_of_numbers(column);
        }
    }
    note_grid(sheet, grid, "orderings, best first");
    RankingsBuilder builder(sheet, false);
    for (std::size_t k = 0; k < grid.rankings(); ++k) {
        begin_ranking(builder, sheet, grid, k);
        for (std::size_t i = 0; i < grid.length(); ++i) {
            if (auto const item = sheet.item(grid.row(k, i), grid.column(k, i)); !item.empty()) {
                builder.add(builder.item(item), static_cast<double>(i + 1));
            }
        }
    }
    return std::move(builder).finish();
}

}  // namespace epitome::io

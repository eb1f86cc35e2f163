/// Orderings: the names or IDs of items, best first, with one ordering in a file, a row or a
/// column.
#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/rankings/long_rankings.hpp"
#include "correspondences/rankings/ranking_tables.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {
namespace {

/// The columns whose headings name places, best first. Empty unless there are two or more.
Indices columns_of_places(CellTable const& table) {
    std::set<std::pair<std::size_t, std::size_t>> places;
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

/// The cells that hold items, and what names the orderings.
struct OrderingGrid {
    Indices rows;
    Indices columns;
    std::optional<std::size_t> labels = {};  ///< The column that names the rows.
    bool is_first_row_header = false;        ///< Although the table has none.
};

/// The first cell, as a row and a column, that repeats an item of its ordering.
std::optional<std::pair<std::size_t, std::size_t>> repeat_in(CellTable const& table,
                                                             OrderingGrid const& grid,
                                                             Direction direction) {
    bool const by_rows = direction == Direction::row;
    for (std::size_t const outer : by_rows ? grid.rows : grid.columns) {
        std::unordered_set<std::string> seen;
        for (std::size_t const inner : by_rows ? grid.columns : grid.rows) {
            auto const cell = by_rows ? std::pair(outer, inner) : std::pair(inner, outer);
            auto item = item_in(table, cell.first, cell.second);
            if (!item.empty() && !seen.insert(std::move(item)).second) {
                return cell;
            }
        }
    }
    return std::nullopt;
}

/// Items recur between orderings. So in a table where some do, a first row or column of which no
/// cell recurs holds labels.
class LabelFinder {
public:
    LabelFinder(CellTable const& table, OrderingGrid const& grid) : table_(table) {
        for (std::size_t const row : grid.rows) {
            for (std::size_t const column : grid.columns) {
                auto item = item_in(table, row, column);
                some_recur_ |= !item.empty() && ++mentions_[std::move(item)] > 1;
            }
        }
    }

    [[nodiscard]] bool are_labels(std::span<std::size_t const> rows,
                                  std::span<std::size_t const> columns) const {
        for (std::size_t const row : rows) {
            for (std::size_t const column : columns) {
                if (auto const item = item_in(table_, row, column);
                    !item.empty() && mentions_.at(item) > 1) {
                    return false;
                }
            }
        }
        return some_recur_;
    }

private:
    CellTable const& table_;
    std::unordered_map<std::string, std::size_t> mentions_;
    bool some_recur_ = false;
};

/// Whether the column counts the rows, as places do.
bool counts_rows(CellTable const& table, Indices const& rows, std::size_t column) {
    auto const first = rank_in(table.cell(rows.front(), column));
    return (first == 0.0 || first == 1.0) && std::ranges::all_of(rows, [&](std::size_t row) {
               return rank_in(table.cell(row, column)) ==
                      *first + static_cast<double>(row - rows.front());
           });
}

bool heads_a_list(std::string_view cell) {
    auto const word = lower_case(cell);
    return word == "name" || word == "names" || word == "choice" || word == "order" ||
           speaks_of_bookkeeping(cell) ||
           ((speaks_of_items(word) || speaks_of_voters(word)) &&
            word.find_first_of("0123456789") == word.npos);
}

OrderingGrid grid_of_orderings(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    OrderingGrid grid = {indices_between(0, table.rows()), indices_between(0, table.columns()),
                         roles.judge};
    std::erase_if(grid.columns,
                  [&](auto column) { return column == roles.judge || column == roles.count; });
    if (grid.rows.size() < 2 || grid.columns.empty()) {
        return grid;
    }
    LabelFinder const finder(table, grid);
    std::size_t const first = grid.columns.front();
    auto const first_cell = table.cell(0, first);
    if (table.header().empty() && !table.is_header_stated() &&
        (grid.columns.size() > 1 ? finder.are_labels(std::span(grid.rows).first(1), grid.columns)
                                 : heads_a_list(first_cell))) {
        notes.warnings.emplace_back(
            table.location_of(0),
            "taken for a header. If it holds items, give " + mention("no-header"));
        grid.is_first_row_header = true;
        grid.rows.erase(grid.rows.begin());
    }
    bool const has_header = grid.is_first_row_header || !table.header().empty();
    auto const heading = grid.is_first_row_header ? first_cell : heading_of(table, first);
    // Among numeric IDs, a column that counts the rows could be an ordering too.
    bool const are_names = !has_numbers(table, grid.columns.back());
    bool const is_set_apart =
        speaks_of_voters(heading) != speaks_of_voters(heading_of(table, grid.columns.back()));
    bool const is_plain = (has_header && heading.empty()) ||
                          is_headed(table.header(), first, Heading::position) ||
                          (counts_rows(table, grid.rows, first) && (are_names || is_set_apart));
    bool const may_be_labels = has_header || !has_numbers(table, first);
    if (!grid.labels && grid.columns.size() > 1 &&
        (is_plain ||
         (may_be_labels && finder.are_labels(grid.rows, std::span(grid.columns).first(1))))) {
        if (!is_plain && !speaks_of_voters(heading)) {
            notes.warnings.emplace_back(
                Location{table.name()},
                called(table, first) + " is taken for labels, as none of its names recurs");
        }
        grid.labels = first;
        grid.columns.erase(grid.columns.begin());
    }
    return grid;
}

Direction direction_of_orderings(CellTable const& table, Roles const& roles,
                                 OrderingGrid const& grid, ReadingNotes& notes) {
    if (roles.by) {
        return *roles.by;
    }
    if (roles.judge || roles.count || (grid.rows.size() == 1 && grid.columns.size() > 1)) {
        return Direction::row;
    }
    if (grid.columns.size() == 1 ||
        (grid.labels && is_headed(table.header(), *grid.labels, Heading::position))) {
        return Direction::column;
    }
    auto const in_row = repeat_in(table, grid, Direction::row);
    auto const in_column = repeat_in(table, grid, Direction::column);
    if (in_row.has_value() != in_column.has_value()) {
        // A single repeat may be a slip in one ballot.
        auto rest = grid;
        std::erase(rest.rows, in_row ? in_row->first : table.rows());
        if (in_row && table.header().empty() && !repeat_in(table, rest, Direction::row)) {
            notes.warnings.emplace_back(
                table.location_of(in_row->first),
                fmt::format("this row has {} twice, so each column is read as an ordering. ",
                            excerpt(table.cell(in_row->first, in_row->second))) +
                    naming_direction());
        }
        return in_row ? Direction::column : Direction::row;
    }
    auto const heading = [&](std::size_t column) {
        return grid.is_first_row_header ? table.cell(0, column) : heading_of(table, column);
    };
    if (speaks_of_voters(heading(grid.columns.back()))) {
        return Direction::column;
    }
    if (grid.labels && speaks_of_voters(heading(*grid.labels))) {
        return Direction::row;
    }
    if (in_row) {
        table.refuse(
            in_row->first,
            fmt::format("this row has {} twice, and {} has {} twice, so neither the rows nor "
                        "the columns are orderings of items",
                        excerpt(table.cell(in_row->first, in_row->second)),
                        called(table, in_column->second),
                        excerpt(table.cell(in_column->first, in_column->second))));
    }
    throw InputError(
        {table.name()},
        "both the rows and the columns of this table could be orderings. " + naming_direction());
}

Inputs read_grid(CellTable const& table, Roles const& roles, OrderingGrid const& grid,
                 Direction direction) {
    RankingsBuilder builder(table);
    bool const by_rows = direction == Direction::row;
    if (!by_rows && (roles.count || roles.judge)) {
        throw InputError(table.header_location(), mention(roles.count ? "count" : "judge") +
                                                      " needs one ordering in each row");
    }
    for (std::size_t const outer : by_rows ? grid.rows : grid.columns) {
        if (by_rows) {
            builder.begin(outer, roles.count,
                          grid.labels ? std::string(table.name_at(outer, *grid.labels)) : "");
        } else {
            auto const name =
                grid.is_first_row_header ? table.name_at(0, outer) : heading_of(table, outer);
            builder.begin(name.empty() ? called(table, outer) : std::string(name));
        }
        double place = 0;
        for (std::size_t const inner : by_rows ? grid.columns : grid.rows) {
            auto const [row, column] = by_rows ? std::pair(outer, inner) : std::pair(inner, outer);
            if (auto const item = item_in(table, row, column); !item.empty()) {
                builder.add(builder.item(item), ++place, row, column);
            }
        }
    }
    return std::move(builder).finish();
}

/// Whether each row has one item. Several columns that share names are orderings side by side.
bool is_long_table(CellTable const& table, Roles const& roles, std::optional<std::size_t> ranks) {
    if (roles.source || roles.by || table.columns() < 2) {
        return roles.source.has_value();
    }
    Indices others = indices_between(0, table.columns());
    std::erase_if(others,
                  [&](auto j) { return j == ranks || j == roles.count || j == roles.judge; });
    bool const has_items =
        std::ranges::any_of(others, [&](auto j) { return speaks_of_items(heading_of(table, j)); });
    bool const has_judges = roles.judge || speaks_of_voters(heading_of(table, 0));
    return !share_names(table, others) &&
           (has_items || ranks || (table.columns() == 2 && has_judges));
}

}  // namespace

// Rank1 and Rank2 may also head two judges' ranks of the items in the first column.
bool has_orderings_by_headings(CellTable const& table) {
    auto const columns = columns_of_places(table);
    if (columns.empty() || table.rows() == 0) {
        return false;
    }
    auto const may_hold_ranks = [&](std::size_t column) {
        auto const heading = lower_case(heading_of(table, column));
        return (heading.starts_with("rank") || heading.starts_with("p")) &&
               has_numbers(table, column);
    };
    if (columns.front() == 0 || !std::ranges::all_of(columns, may_hold_ranks) ||
        speaks_of_voters(heading_of(table, 0))) {
        return true;
    }
    OrderingGrid const grid = {indices_between(0, table.rows()), columns};
    auto const is_rank = [&](std::size_t row) {
        return rank_in(table.cell(row, columns.front())) <= static_cast<double>(table.rows());
    };
    return !speaks_of_items(heading_of(table, 0)) && !repeat_in(table, grid, Direction::row) &&
           (repeat_in(table, grid, Direction::column) || !std::ranges::all_of(grid.rows, is_rank));
}

Inputs read_orderings(CellTable const& table, Roles const& given, ReadingNotes& notes) {
    Roles roles = given;
    if (auto places = columns_of_places(table); !places.empty() && roles.by != Direction::column) {
        roles.count = count_column(table, roles, notes);
        auto labels = roles.judge;
        if (!labels && std::ranges::count(places, 0) == 0 && roles.count != 0U) {
            labels = 0;
        }
        return read_grid(table, roles,
                         {indices_between(0, table.rows()), std::move(places), labels},
                         Direction::row);
    }
    auto const ranks =
        roles.target ? roles.target : column_headed(table.header(), Heading::position);
    if (is_long_table(table, roles, ranks)) {
        return read_long_rankings(table, roles, ranks, Better::less, notes);
    }
    if (roles.by != Direction::column) {
        roles.count = count_column(table, roles, notes);
    }
    auto const grid = grid_of_orderings(table, roles, notes);
    if (grid.rows.empty() || grid.columns.empty()) {
        throw InputError({table.name()}, "it holds no ranking");
    }
    return read_grid(table, roles, grid, direction_of_orderings(table, roles, grid, notes));
}

}  // namespace epitome::io

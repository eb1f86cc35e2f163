#include "correspondences/rankings/long_rankings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {
namespace {

struct LongLayout {
    std::size_t items;
    std::optional<std::size_t> judges;
};

LongLayout long_layout_of(CellTable const& table, Roles const& roles,
                          std::optional<std::size_t> numbers) {
    Indices free = indices_between(0, table.columns());
    std::erase_if(free, [&](std::size_t column) {
        return column == numbers || column == roles.count || column == roles.source ||
               column == roles.judge;
    });
    auto const take = [&](std::optional<std::size_t> given, auto const& fits) {
        auto const found =
            std::ranges::find_if(free, [&](auto j) { return fits(heading_of(table, j)); });
        if (!given && found != free.end()) {
            given = *found;
            free.erase(found);
        }
        return given;
    };
    auto judges = take(roles.judge, speaks_of_voters);
    auto items = take(roles.source, speaks_of_items);
    auto const is_numeric = [&](std::size_t column) { return has_numbers(table, column); };
    if (!std::ranges::all_of(free, is_numeric)) {
        std::erase_if(free, is_numeric);
    }
    if (!items && !judges && free.size() == 2 && table.header().empty()) {
        return {free[1], free[0]};
    }
    if (!items && free.size() != 1) {
        throw InputError(
            table.header_location(),
            (free.empty() ? "no column is left for the items"
                          : fmt::format("{} or {} could hold the items", called(table, free[0]),
                                        called(table, free[1]))) +
                ". Name it with " + mention("source") +
                ", and any that says whose ranking a row belongs to with " + mention("judge"));
    }
    return {items ? *items : free[0], judges};
}

}  // namespace

std::vector<double> ranks_in(CellTable const& table, std::size_t column,
                             std::span<std::size_t const> rows, Better better,
                             ReadingNotes& notes) {
    auto const is_worded = [&](std::size_t row) {
        return is_ordinal(table.cell(row, column)) && !parse_whole(table.cell(row, column));
    };
    std::vector<double> ranks;
    if (better == Better::less && std::ranges::any_of(rows, is_worded)) {
        for (std::size_t const row : rows) {
            auto const cell = table.cell(row, column);
            auto const rank = table.is_missing_number(cell) ? NAN : rank_in(cell);
            if (!rank) {
                table.refuse(row,
                             fmt::format("{} in {} is no rank. If it marks an unranked item, give ",
                                         excerpt(cell), called(table, column)) +
                                 mention("missing", std::string(cell)));
            }
            ranks.push_back(*rank);
        }
    } else {
        ranks = table.numbers(column, rows, notes.warnings);
    }
    for (double& rank : ranks) {
        rank = better == Better::more ? -rank : rank == unmatched ? NAN : rank;
    }
    return ranks;
}

Inputs read_long_rankings(CellTable const& table, Roles const& roles,
                          std::optional<std::size_t> numbers, Better better, ReadingNotes& notes) {
    auto const [items, judges] = long_layout_of(table, roles, numbers);
    auto const rows = indices_between(0, table.rows());
    auto const places = indices_between(1, table.rows() + 1);
    auto const ranks = numbers ? ranks_in(table, *numbers, rows, better, notes)
                               : std::vector<double>(places.begin(), places.end());
    // An empty cell continues the judge above it, as a spreadsheet saves merged cells so.
    TextIndex names;
    std::vector<Indices> rows_by_judge;
    for (std::size_t judge = 0; std::size_t const row : rows) {
        auto const name = judges ? table.name_at(row, *judges) : "";
        judge = row > 0 && name.empty() ? judge : names.number_of(name);
        rows_by_judge.resize(std::max(rows_by_judge.size(), judge + 1));
        rows_by_judge[judge].push_back(row);
    }
    RankingsBuilder builder(table);
    for (auto const& own : rows_by_judge) {
        builder.begin(own.front(), roles.count, std::string(table.cell(own.front(), judges)));
        for (std::size_t const row : own) {
            if (auto const count = table.cell(row, roles.count);
                !count.empty() && count != table.cell(own.front(), roles.count)) {
                table.refuse(row, "this count differs from that in the ranking's first row");
            }
            if (auto const item = item_in(table, row, items); !item.empty()) {
                builder.add(builder.item(item), ranks[row], row, items);
            } else if (numbers && !std::isnan(ranks[row])) {
                table.refuse(row, called(table, items) + " names no item in this row");
            }
        }
    }
    return std::move(builder).finish();
}

}  // namespace epitome::io

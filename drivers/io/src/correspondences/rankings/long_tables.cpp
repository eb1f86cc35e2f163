/// Long tables of rankings, which have one item in each row, and perhaps the judge who ranks it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "correspondences/cells/judges.hpp"
#include "correspondences/rankings/readers.hpp"

namespace epitome::io {
namespace {

/// The columns of the items and of the judges.
std::pair<std::size_t, std::optional<std::size_t>> long_layout_of(
    Sheet const& sheet, std::optional<std::size_t> numbers) {
    Indices free = sheet.free();
    std::erase(free, numbers);
    auto const take = [&](std::optional<std::size_t> given, auto const& fits) {
        auto const found =
            std::ranges::find_if(free, [&](auto j) { return fits(sheet.heading(j)); });
        if (!given && found != free.end()) {
            given = *found;
            free.erase(found);
        }
        return given;
    };
    auto const judges = take(sheet.roles.judge, speaks_of_voters);
    auto const items = take(sheet.roles.source, speaks_of_items);
    auto const is_numeric = [&](std::size_t column) { return sheet.has_numbers(column); };
    if (!std::ranges::all_of(free, is_numeric)) {
        std::erase_if(free, is_numeric);
    }
    if (!items && !judges && free.size() == 2 && sheet.table.header().empty()) {
        return {free[1], free[0]};
    }
    if (!items && free.size() != 1) {
        sheet.refuse((free.empty() ? "no column is left for the items"
                                   : fmt::format("{} or {} could hold the items",
                                                 sheet.called(free[0]), sheet.called(free[1]))) +
                     ". Name it with " + mention("source") +
                     ", and any that says whose ranking a row belongs to with " + mention("judge"));
    }
    return {items ? *items : free[0], judges};
}

}  // namespace

Inputs read_long_table(Sheet const& sheet, std::optional<std::size_t> column, Numbers numbers) {
    auto const& [table, roles, notes] = sheet;
    auto const [items, judges] = long_layout_of(sheet, column);
    if (auto const counts = sheet.unnamed_counts(); judges && counts && counts != column) {
        sheet.warn_of_numbers(*counts);
    }
    auto const rows = sheet.rows();
    auto const places = indices_between(1, table.rows() + 1);
    auto const ranks = column ? sheet.ranks(*column, rows, numbers)
                              : std::vector<double>(places.begin(), places.end());

    auto const of_row = judges ? judges_in(table, *judges, notes.warnings).of_row
                               : std::vector<std::int32_t>(table.rows());
    std::vector<Indices> rows_by_judge;
    for (std::size_t const row : rows) {
        std::size_t const judge = of_row[row];
        rows_by_judge.resize(std::max(rows_by_judge.size(), judge + 1));
        rows_by_judge[judge].push_back(row);
    }

    note_reading(
        table, column ? name_of(numbers) : "orderings, best first",
        {{"from", {column}}, {"items", {items}}, {"judges", {judges}}, {"counts", {roles.count}}},
        notes);
    RankingsBuilder builder(sheet, numbers == Numbers::scores);
    std::vector<Indices const*> last_in;  // Per item, the rows of the last judge who has it.
    for (auto const& own : rows_by_judge) {
        builder.begin(own.front(), table.cell(own.front(), judges));
        for (std::size_t const row : own) {
            if (auto const count = table.cell(row, roles.count);
                !count.empty() && count != table.cell(own.front(), roles.count)) {
                table.refuse(row, "this count differs from that in the ranking's first row");
            }
            if (auto const item = sheet.item(row, items); !item.empty()) {
                Element const number = builder.item(item);
                last_in.resize(std::max<std::size_t>(last_in.size(), number + 1));
                if (column && !std::isnan(ranks[row]) &&
                    std::exchange(last_in[number], &own) == &own) {
                    table.refuse(row,
                                 fmt::format("{} has a second number in one ranking. A median for "
                                             "each query or topic is not done. If a column "
                                             "says whose each row is, name it with ",
                                             excerpt(item)) +
                                     mention("judge"));
                }
                builder.add(number, ranks[row]);
            } else if (column && !std::isnan(ranks[row])) {
                table.refuse(row, sheet.called(items) + " names no item in this row");
            }
        }
    }
    return std::move(builder).finish();
}

}  // namespace epitome::io

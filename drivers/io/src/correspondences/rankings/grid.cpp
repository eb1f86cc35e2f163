#include "correspondences/rankings/grid.hpp"

#include <algorithm>
#include <cmath>

namespace epitome::io {

// However ties are numbered, a rank is at most the number of items that are as good. A few voters
// skip a rank all the same.
Fit fit_along(Grid& grid, Direction direction) {
    constexpr std::size_t rankings_for_one_unsound = 4;
    grid.by_rows = direction == Direction::row;
    Fit fit;
    std::optional<Fit::Cell> impossible;
    std::size_t unsound = 0;
    double values = 0;
    std::vector<std::pair<double, std::size_t>> ranks;
    for (std::size_t k = 0; k < grid.rankings(); ++k, ranks.clear()) {
        for (std::size_t i = 0; i < grid.length(); ++i) {
            if (!std::isnan(grid.at(k, i))) {
                ranks.emplace_back(grid.at(k, i), i);
            }
        }
        std::ranges::sort(ranks);
        bool is_sound = true;
        bool has_repeat = false;
        for (std::size_t end = ranks.size(); end > 0; --end) {
            auto const [rank, i] = ranks[end - 1];
            Fit::Cell const cell = {grid.row(k, i), grid.column(k, i)};
            bool const repeats = end < ranks.size() && ranks[end].first == rank;
            if (rank < 0 || rank > static_cast<double>(grid.length()) ||
                2 * rank != std::floor(2 * rank) || (rank == 0 && repeats)) {
                impossible = impossible.value_or(cell);
            }
            if (!repeats && rank > static_cast<double>(end)) {
                is_sound = false;
                fit.misfit = fit.misfit.value_or(cell);
            } else if (repeats && !std::exchange(has_repeat, true)) {
                fit.repeats.push_back(cell);
            }
            fit.distinct_share += repeats ? 0 : 1;
            fit.are_permutations &=
                rank == static_cast<double>(end) - (ranks[0].first == 0 ? 1 : 0);
        }
        fit.are_permutations &= ranks.size() == grid.length() && ranks.size() > 1;
        unsound += is_sound ? 0 : 1;
        values += static_cast<double>(ranks.size());
    }
    if (impossible || rankings_for_one_unsound * unsound <= grid.rankings()) {
        fit.misfit = impossible;
    }
    fit.distinct_share /= std::max(1.0, values);
    return fit;
}

std::optional<Direction> given_direction(Sheet const& sheet, Grid const& grid) {
    auto const& roles = sheet.roles;
    if (roles.by || roles.source || roles.judge || roles.count) {
        return roles.by.value_or(roles.source ? Direction::column : Direction::row);
    }
    if (grid.columns.size() == 1 || grid.rows.size() == 1) {
        return grid.columns.size() == 1 ? Direction::column : Direction::row;
    }
    return std::nullopt;
}

std::optional<Direction> worded_direction(Sheet const& sheet, Grid const& grid) {
    auto const of_labels = grid.heading(grid.labels);
    auto const of_columns = grid.heading(grid.columns.back());
    auto const of_rows = sheet.table.cell(grid.rows.back(), grid.labels);
    if (speaks_of_items(of_labels) || speaks_of_voters(of_columns)) {
        return Direction::column;
    }
    if (speaks_of_voters(of_labels) || speaks_of_items(of_columns) || speaks_of_voters(of_rows)) {
        return Direction::row;
    }
    return speaks_of_items(of_rows) ? std::optional(Direction::column) : std::nullopt;
}

void take_first_row(Sheet const& sheet, Grid& grid) {
    sheet.warn_of_header();
    for (std::size_t column = 0; column < sheet.table.columns(); ++column) {
        grid.headings.emplace_back(sheet.table.name_at(0, column));
    }
    grid.rows.erase(grid.rows.begin());
    std::ranges::for_each(grid.values, [](auto& column) { column.erase(column.begin()); });
}

void note_grid(Sheet const& sheet, Grid const& grid, std::string const& kind) {
    note_reading(sheet.table,
                 kind + (grid.rankings() == 1 ? ""
                         : grid.by_rows       ? ", one input a row"
                                              : ", one input a column"),
                 {{"from", {grid.columns.begin(), grid.columns.end()}},
                  {"labels", {grid.labels}},
                  {"counts", {sheet.roles.count}}},
                 sheet.notes);
}

void begin_ranking(RankingsBuilder& builder, Sheet const& sheet, Grid const& grid, std::size_t k) {
    if (grid.by_rows) {
        builder.begin(grid.rows[k],
                      grid.labels ? sheet.table.name_at(grid.rows[k], *grid.labels) : "");
        return;
    }
    if (sheet.roles.count || sheet.roles.judge) {
        sheet.refuse(
            mention(sheet.roles.count ? "count" : "judge") +
            " needs a table with one ranking in each row, but this has one in each column");
    }
    auto const heading = grid.heading(grid.columns[k]);
    builder.begin({}, heading.empty() ? sheet.called(grid.columns[k]) : std::string(heading));
}

}  // namespace epitome::io

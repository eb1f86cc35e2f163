/// A wide table, which has one ranking or other correspondence in each row or in each column.
#pragma once

#include "correspondences/rankings/sheet.hpp"

namespace epitome::io {

/// Its cells are reached by a ranking `k` and a place `i` in it, whichever way the rankings run.
struct Grid {
    Indices rows;
    Indices columns;
    std::optional<std::size_t> labels = {};  ///< The column that names the rows.
    std::vector<std::string> headings = {};  ///< For each of the table's columns, or none.
    /// For each of `columns`, its numbers or those of its names. NaN is a missing cell.
    std::vector<std::vector<double>> values = {};
    bool by_rows = true;

    [[nodiscard]] std::size_t rankings() const { return by_rows ? rows.size() : columns.size(); }
    [[nodiscard]] std::size_t length() const { return by_rows ? columns.size() : rows.size(); }
    [[nodiscard]] std::size_t row(std::size_t k, std::size_t i) const {
        return rows[by_rows ? k : i];
    }
    [[nodiscard]] std::size_t column(std::size_t k, std::size_t i) const {
        return columns[by_rows ? i : k];
    }
    [[nodiscard]] double at(std::size_t k, std::size_t i) const {
        return by_rows ? values[i][k] : values[k][i];
    }
    [[nodiscard]] std::string_view heading(std::optional<std::size_t> column) const {
        return column && !headings.empty() ? std::string_view(headings[*column]) : "";
    }
};

/// How much the values look like rankings in one direction.
struct Fit {
    using Cell = std::pair<std::size_t, std::size_t>;  ///< A row and a column of the table.

    std::optional<Cell> misfit = {};  ///< A number that is no rank, unless most rankings are sound.
    std::vector<Cell> repeats = {};   ///< One in each ranking that has a value twice.
    double distinct_share = 0;        ///< Of the values, those that repeat none of their ranking.
    bool are_permutations = true;     ///< Whether each ranking counts from 0 or 1, without a gap.
};

/// Turns the grid that way.
[[nodiscard]] Fit fit_along(Grid& grid, Direction direction);

/// Values that are read across their rankings repeat more, by at least this share.
inline constexpr double clear_lead = 0.15;

/// From the user's options and the grid's shape; or from words for voters and items round it.
[[nodiscard]] std::optional<Direction> given_direction(Sheet const& sheet, Grid const& grid);
[[nodiscard]] std::optional<Direction> worded_direction(Sheet const& sheet, Grid const& grid);

/// Makes the headings of a first row that the table has as data, with a warning.
void take_first_row(Sheet const& sheet, Grid& grid);

/// Notes for the summary that the grid holds such rankings.
void note_grid(Sheet const& sheet, Grid const& grid, std::string const& kind);

/// Starts ranking `k` of the grid, with its name and its count.
void begin_ranking(RankingsBuilder& builder, Sheet const& sheet, Grid const& grid, std::size_t k);

}  // namespace epitome::io

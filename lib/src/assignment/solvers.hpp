/// The solvers behind `solve_assignment`. Each takes valid costs with at least one row and no more
/// rows than columns, need not fill the total cost, and returns nothing if no assignment exists.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "core/parallel.hpp"
#include "epitome/assignment/assignment.hpp"

namespace epitome::detail {

[[nodiscard]] std::optional<Assignment> jonker_volgenant(MatrixView<double> costs,
                                                         Execution const& execution);

[[nodiscard]] std::optional<Assignment> hungarian(MatrixView<double> costs,
                                                  Execution const& execution);

/// Gives the free `column` to the row that reached it, that row's old column to the row that
/// reached it in turn, and so on back to the root of the search.
inline void flip_path(std::int32_t column, std::span<std::int64_t const> parent,
                      std::span<std::int32_t> column_of_row,
                      std::span<std::int32_t> row_of_column) {
    while (column != no_partner) {
        auto const row = static_cast<std::int32_t>(parent[column]);
        row_of_column[column] = row;
        std::swap(column, column_of_row[row]);
    }
}

}  // namespace epitome::detail

/// A large square assignment, solved on a few candidates in each row.
///
/// Where many rows vie for the same columns, the problem of every fourth row and column gives the
/// first duals. Each row then gets a few candidates among its cheapest columns, and the assignment
/// is solved on those alone. A pass over the costs frees the rows that have a cheaper column
/// elsewhere, gives them more candidates, and the solving goes on from there. This ends at the
/// optimum when no row is freed, or else when the passes stop paying.
#pragma once

#include <algorithm>
#include <cmath>

#include "assignment/cost_rows.hpp"

namespace epitome::detail {

/// The dense solver is as quick on fewer rows.
inline constexpr std::size_t fewest_rows_for_start = 512;

struct WarmStart {
    std::vector<double> column_duals;
    std::vector<std::int32_t> column_of_row;  ///< One-to-one, and perhaps `no_partner`.
    bool is_optimal = false;
};

/// Whether a reduced cost is above the least of its row by more than rounding explains. That is
/// never a whole unit where doubles can count those.
[[nodiscard]] inline bool is_dearer(double reduced, double least, double dual) {
    double const size = std::abs(least) + std::abs(dual);
    return reduced - least > std::min(0x1p-47 * size, size < 0x1p53 ? 0.5 : size);
}

/// The `guesses`, which are as for `solve_assignment`, are the first candidates.
[[nodiscard]] WarmStart warm_start(CostRows& costs,
                                   std::span<std::span<std::int32_t const> const> guesses,
                                   Execution const& execution);

}  // namespace epitome::detail

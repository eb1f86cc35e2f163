/// A start for a large square assignment whose augmenting paths are long.
///
/// The problem of every fourth row and column gives the first duals. Each row then gets a few
/// candidates among its cheapest columns, and the assignment is solved on those alone. A pass over
/// the matrix frees the rows that have a cheaper column elsewhere, gives them more candidates, and
/// the solving goes on from there. This ends when no row is freed, or after a limit of passes.
///
/// It only saves time: the dense solver checks every pair that it takes over, and adds the rest.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "epitome/assignment/assignment.hpp"

namespace epitome::detail {

struct WarmStart {
    std::vector<double> column_duals;
    std::vector<std::int32_t> column_of_row;  ///< One-to-one, and perhaps `no_partner`.
    bool is_exact = true;  ///< Whether the costs are whole numbers, whose sums are not rounded.
};

/// Whether a reduced cost is above the least of its row by more than rounding explains.
[[nodiscard]] inline bool is_dearer(double reduced, double least, double dual, bool is_exact) {
    constexpr double rounding = 0x1p-47;
    return reduced - least > (is_exact ? 0 : rounding * (std::abs(least) + std::abs(dual)));
}

[[nodiscard]] WarmStart warm_start(MatrixView<double> costs, Execution const& execution);

}  // namespace epitome::detail

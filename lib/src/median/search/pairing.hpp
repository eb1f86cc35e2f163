/// Pairs correspondences by a linear assignment on their distances, with a forbidden diagonal.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

enum class Pairing {
    nearest,   ///< The least total distance, as in Moreno-García, Serratosa and Cortés (2016).
    farthest,  ///< The greatest.
};

/// The assignment gives cycles. Neighbours along each are paired, and one of an odd cycle is left.
[[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pair_up(MatrixView<double> distances,
                                                                       Pairing pairing,
                                                                       Execution const& execution);

/// A lower bound on the SOD under any metric. No correspondence is nearer to a and b together than
/// d(a, b), so half the length of a cycle of inputs bounds the sum of its distances to them.
[[nodiscard]] double pairing_bound(Objective const& objective, Budget& budget);

}  // namespace epitome::detail

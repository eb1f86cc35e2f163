/// A balanced draw in which every unit has exactly its stratum's chances.
///
/// The labels are first spread evenly along each stratum's order, from a random start. The order is
/// then cut into short runs. A run of L units stands on a wheel with its L labels, and the wheels
/// of many runs will all be turned by the same random number of places. Whatever the units' places
/// on its wheel, each thus gets each of the run's labels with chance 1/L. So the places are free to
/// be chosen such that the parts' sums of some features are balanced under all L turns at once.
///
/// Time is linear. The result does not depend on the threads or the vector target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "geometry/padded_matrix.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// Reshapes its second argument, and fills it with a row of features for each listed unit. The
/// padding is 0. A feature's scale is its weight. It is called from several threads.
using Features = std::function<void(std::span<Unit const>, PaddedMatrix&)>;

struct RunDraw {
    /// The units of stratum 0, then those of stratum 1, and so on. Similar units should be close.
    std::span<Unit const> order;
    Counts const& quotas;  ///< Units by stratum and part.
    Features features;     ///< If empty, the labels are only spread along the order.
    std::uint64_t seed = 0;
    int passes = 1;  ///< How often each run is arranged.
};

/// Sets the labels of the units in `draw.order`, and no others.
void draw_in_runs(RunDraw const& draw, Execution const& execution, Labels& labels);

/// The rows of `order` that are not fixed, stably sorted by stratum.
[[nodiscard]] std::vector<Row> free_rows_by_stratum(Problem const& problem,
                                                    std::span<Row const> order);

}  // namespace epitome::detail

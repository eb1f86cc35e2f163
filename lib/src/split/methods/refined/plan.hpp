/// How `refined` spends its time. The plan follows from the problem's shape alone, never from a
/// clock or the threads, so results repeat.
#pragma once

#include <cstddef>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

struct Plan {
    std::size_t block_units = 0;  ///< The most units in a block.
    std::size_t block_rows = 0;   ///< About how many rows stand for a block's groups.
    std::size_t landmarks = 0;
    std::size_t early_sweeps = 0;  ///< Made on a block alone, in parallel with other blocks.
    std::size_t late_sweeps = 0;   ///< Made in order, offsetting the earlier blocks' imbalance.
    std::size_t rounds = 1;        ///< Repeats of the late sweeps, each from a perturbed start.
    std::size_t most_blocks = 1;   ///< How many blocks may be in memory at once.
};

/// `work` is the share of the usual search to plan for.
[[nodiscard]] Plan plan_for(Problem const& problem, double work);

}  // namespace epitome::detail

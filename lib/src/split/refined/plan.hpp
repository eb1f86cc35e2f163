/// How `refined` spends its time. The plan follows from the problem's shape alone, never from a
/// clock or the threads, so results repeat.
#pragma once

#include <cstddef>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

struct Plan {
    std::size_t cell_units = 0;  ///< The most units in a cell.
    std::size_t cell_rows = 0;   ///< About how many rows stand for a cell's groups.
    std::size_t landmarks = 0;
    std::size_t early_sweeps = 0;  ///< Of a cell alone, in parallel with others.
    std::size_t late_sweeps = 0;   ///< In the field of the cells before it.
    std::size_t rounds = 1;        ///< Of the late sweeps, each from a shaken start.
    std::size_t most_cells = 1;    ///< In memory at once.
};

[[nodiscard]] Plan plan_for(Problem const& problem);

}  // namespace epitome::detail

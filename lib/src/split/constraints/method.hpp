/// What `split()` hands to a method, after it has checked the options.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/split/split.hpp"

namespace epitome::detail {

struct SplitTask {
    Points points;                       ///< Finite. May have no columns.
    std::span<std::size_t const> sizes;  ///< Two or more, none 0, adding up to the rows.
    std::uint64_t seed = 0;
    int effort = 0;
    Execution execution = {};
    std::span<LevelColumn const> level_columns = {};
};

/// A method that takes no constraints. It returns parts of exactly `task.sizes`, or throws
/// InputError for a task past its limits.
using PlainMethod = Labels (*)(SplitTask const& task);

}  // namespace epitome::detail

#pragma once

#include <cstdint>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// For each point, the index of the nearest of at least one centre. Ties go to the first.
[[nodiscard]] std::vector<std::uint32_t> nearest_centres(Points points, Points centres,
                                                         Execution const& execution);

}  // namespace epitome::detail

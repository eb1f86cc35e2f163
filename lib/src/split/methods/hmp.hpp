/// The order of the rows along which HMP deals them.
///
/// Aupetit (2009) orders the rows by a nearest-neighbour rule. Our reconstruction starts at the row
/// farthest from the mean and steps to the nearest unvisited row; ties go to the lower index.
#pragma once

#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

[[nodiscard]] std::vector<Row> hmp_order(Points points, Execution const& execution);

}  // namespace epitome::detail

#pragma once

#include <vector>

#include "epitome/core/matrix.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// Each row's partner in a pairing of the least total distance, by LEMON's blossom algorithm. With
/// an odd number of rows, one is its own partner.
[[nodiscard]] std::vector<Row> least_pairing(Points points);

}  // namespace epitome::detail

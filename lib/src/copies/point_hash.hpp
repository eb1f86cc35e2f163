#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/point_block.hpp"

namespace epitome::detail {

/// A hash function of points, which scrambles a weighted sum of their coordinates' bits.
struct PointHash {
    std::vector<std::uint64_t> factors;  ///< With 0, a coordinate does not count.
    /// If there are any, a coordinate counts only by its cell in a grid that is shifted by these.
    std::vector<float> shifts = {};
    float cells_per_unit = 1;
};

/// Writes the hash of point i under function h to `out[h * points.padded_size() + i]`.
void hash_points(PointBlock const& points, std::span<PointHash const> functions,
                 std::uint64_t* out);

}  // namespace epitome::detail

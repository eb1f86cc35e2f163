/// Euclidean distances on the widest vectors that the processor has.
///
/// Every target gives the bits of `squared_distance`: the lanes hold different points, the columns
/// are added in order, and no multiplication is fused with an addition.
#pragma once

#include <cstddef>
#include <span>

#include "epitome/core/matrix.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// The scalar reference.
[[nodiscard]] inline float squared_distance(std::span<float const> a, std::span<float const> b) {
    float sum = 0;
    for (std::size_t column = 0; column < a.size(); ++column) {
        float const difference = a[column] - b[column];
        sum += difference * difference;
    }
    return sum;
}

/// Writes the distance from row i to the block's point j at `out[i * block.padded_size() + j]`.
/// The entries past `block.size()` in each row are finite and mean nothing. Fastest on four rows
/// or more.
void distances(Points rows, PointBlock const& block, std::span<float> out);

/// The same without the square root.
void squared_distances(Points rows, PointBlock const& block, std::span<float> out);

}  // namespace epitome::detail

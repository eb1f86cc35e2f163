#pragma once

#include "epitome/core/matrix.hpp"
#include "geometry/distances.hpp"

namespace epitome::detail {

/// The distance between each two rows. Columns past the number of rows mean nothing.
[[nodiscard]] inline Matrix<float> distance_matrix(Points points) {
    Matrix<float> matrix(points.rows(), padded(points.rows()));
    distances(points, PointBlock(points), matrix.values());
    return matrix;
}

}  // namespace epitome::detail

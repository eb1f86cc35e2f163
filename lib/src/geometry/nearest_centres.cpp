#include "geometry/nearest_centres.hpp"

#include <algorithm>
#include <limits>

#include "core/parallel.hpp"
#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"

namespace epitome::detail {

std::vector<std::uint32_t> nearest_centres(Points points, Points centres,
                                           Execution const& execution) {
    constexpr std::size_t points_per_task = 32;
    PointBlock const block(centres);
    auto const stride = block.padded_size();
    AlignedVector<float> barred(centres.rows());
    barred.resize(stride, std::numeric_limits<float>::infinity());
    std::vector tiles(thread_count(execution), AlignedVector<float>(points_per_task * stride));

    std::vector<std::uint32_t> nearest(points.rows());
    auto const tasks = (points.rows() + points_per_task - 1) / points_per_task;
    parallel_for(tasks, execution, [&](std::size_t task, int thread) {
        auto const first = task * points_per_task;
        auto const rows = slice(points, first, std::min(points_per_task, points.rows() - first));
        std::span const tile(tiles[thread]);
        squared_distances(rows, block, tile);
        for (std::size_t i = 0; i < rows.rows(); ++i) {
            nearest[first + i] = index_of_least_sum(tile.subspan(i * stride, stride), barred);
        }
    });
    return nearest;
}

}  // namespace epitome::detail

#include <algorithm>
#include <cmath>
#include <numeric>

#include "epitome/core/random.hpp"
#include "geometry/point_block.hpp"
#include "split/constraints/deal.hpp"
#include "split/methods/rivals/kmeans.hpp"
#include "split/methods/rivals/rivals.hpp"

namespace epitome::detail {

Labels kmeans_strata_split(SplitTask const& task) {
    constexpr double max_clusters = 256;
    auto const rows = task.points.rows();
    auto const clusters = static_cast<std::size_t>(std::min(std::sqrt(rows), max_clusters));
    auto const strata = kmeans(task.points, clusters, task.seed, task.execution).cluster_of_row;

    std::vector<Row> order(rows);
    std::iota(order.begin(), order.end(), 0);
    Random(task.seed).shuffle(order);
    std::ranges::stable_sort(order, {}, [&](Row row) { return strata[row]; });

    auto const sequence = spread_evenly(task.sizes);
    Labels labels(rows);
    for (std::size_t i = 0; i < rows; ++i) {
        labels[order[i]] = sequence[i];
    }
    return labels;
}

}  // namespace epitome::detail

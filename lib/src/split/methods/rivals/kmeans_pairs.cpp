#include <limits>

#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"
#include "split/methods/rivals/kmeans.hpp"
#include "split/methods/rivals/rivals.hpp"

namespace epitome::detail {

Labels kmeans_pairs_split(SplitTask const& task) {
    Part const smaller = task.sizes[1] < task.sizes[0] ? 1 : 0;
    auto const prototypes =
        kmeans(task.points, task.sizes[smaller], task.seed, task.execution).centres;

    constexpr float infinity = std::numeric_limits<float>::infinity();
    PointBlock const block(task.points);
    AlignedVector<float> to_prototype(block.padded_size());
    AlignedVector<float> barred(block.size());
    barred.resize(block.padded_size(), infinity);

    Labels labels(block.size(), 1 - smaller);
    for (std::size_t prototype = 0; prototype < prototypes.rows(); ++prototype) {
        squared_distances(slice(prototypes, prototype, 1), block, to_prototype);
        auto const row = index_of_least_sum(to_prototype, barred);
        labels[row] = smaller;
        barred[row] = infinity;
    }
    return labels;
}

}  // namespace epitome::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

struct Clustering {
    Matrix<float> centres;
    std::vector<std::uint32_t> cluster_of_row;  ///< Its nearest centre; ties go to the first.
};

/// Lloyd's algorithm from a k-means++ start, until no row moves or for 25 rounds. A cluster may be
/// empty, as when there are fewer distinct rows than clusters.
[[nodiscard]] Clustering kmeans(Points points, std::size_t clusters, std::uint64_t seed,
                                Execution const& execution);

}  // namespace epitome::detail

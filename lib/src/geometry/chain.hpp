/// The nearest-neighbour chain: from a start, always step to the nearest point not yet visited.
///
/// Distances are those of `squared_distance`, and ties go to the lower index, so both searches give
/// the same chain. Many equal points slow them down: pass each point once.
#pragma once

#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// On a k-d tree: about N log N in few columns, and worse than the scan in many.
[[nodiscard]] std::vector<Row> chain_by_tree(Points points, Row start, Execution const& execution);

/// By comparing all pairs, on every thread.
[[nodiscard]] std::vector<Row> chain_by_scan(Points points, Row start, Execution const& execution);

/// By the search that suits the table's shape.
[[nodiscard]] inline std::vector<Row> nearest_neighbour_chain(Points points, Row start,
                                                              Execution const& execution) {
    // A query opens a number of leaves that doubles with each column, until it opens them all.
    constexpr std::size_t widest_tree = 20;
    bool const tree_prunes = points.columns() > 0 && points.columns() <= widest_tree &&
                             points.rows() >> points.columns() >= 128;
    return tree_prunes ? chain_by_tree(points, start, execution)
                       : chain_by_scan(points, start, execution);
}

}  // namespace epitome::detail

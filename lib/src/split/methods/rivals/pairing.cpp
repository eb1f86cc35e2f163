#include "split/methods/rivals/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <lemon/bits/map_extender.h>
#include <lemon/bits/vector_map.h>
#include <lemon/full_graph.h>
#include <lemon/matching.h>

#include "core/ensure.hpp"
#include "score/measures/distance_matrix.hpp"

namespace epitome::detail {
namespace {

/// LEMON's own node maps call std::allocator::construct, which C++20 removed.
struct CompleteGraph : lemon::FullGraph {
    using FullGraph::FullGraph;

    template <class Value>
    using NodeMap = lemon::MapExtender<lemon::VectorMap<lemon::FullGraph, Node, Value>>;
};

}  // namespace

std::vector<Row> least_pairing(Points points) {
    auto const distance = distance_matrix(points);
    // A spare node, at no distance from any row, makes the count even.
    auto const rows = static_cast<int>(points.rows());
    CompleteGraph const graph(rows + rows % 2);

    // Whole weights keep the solver exact. Their sum stays far inside 64 bits.
    constexpr double steps = 0x1p44;
    double const longest =
        std::max(std::ranges::max(distance.values()), std::numeric_limits<float>::min());
    using Weights = CompleteGraph::EdgeMap<std::int64_t>;
    Weights weights(graph, 0);
    for (int a = 0; a < rows; ++a) {
        for (int b = 0; b < a; ++b) {
            weights[graph.edge(graph(a), graph(b))] =
                -std::llround(distance(a, b) / longest * steps);
        }
    }

    lemon::MaxWeightedPerfectMatching<CompleteGraph, Weights> matching(graph, weights);
    ensure(matching.run(), "a complete graph of even order has a perfect matching");
    std::vector<Row> partners(rows);
    for (int row = 0; row < rows; ++row) {
        int const mate = CompleteGraph::index(matching.mate(graph(row)));
        partners[row] = mate < rows ? mate : row;
    }
    return partners;
}

}  // namespace epitome::detail

/// Random pairs of attributed graphs with a known true matching, and imperfect matchers' outputs.
///
/// The source graph has uniformly random edges and standard normal attributes. The target graph is
/// a renumbered copy with some edges moved and noise on the attributes. Each matcher measures the
/// targets' attributes with fresh noise of its own, and returns a permutation.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/median/attributed_graph.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/graph.hpp"

namespace epitome {

/// The matchers solve dense assignments.
inline constexpr std::size_t max_graph_pair_nodes = 5'000;

/// Those of match.hpp that take turns.
inline constexpr std::array graph_pair_matchers = {"attributes", "greedy", "neighbours", "edges"};

struct GraphPairOptions {
    double noise = 0.3;         ///< The standard deviation of each noise on an attribute.
    double edge_noise = 0.1;    ///< The share of the edges that the copy has elsewhere.
    double degree = 4;          ///< The mean number of neighbours, as far as the nodes allow.
    std::size_t dimension = 3;  ///< Attributes a node, from 1 to 1,000.
};

struct GraphPair {
    CorrespondenceSet inputs;  ///< The matchers' outputs.
    Correspondence truth;
    EdgeList source_graph;
    EdgeList target_graph;
    Matrix<double> source_attributes;
    Matrix<double> target_attributes;  ///< What the `attribute` distance takes.
    std::vector<double> seconds = {};  ///< The time that each input's matcher took.
};

/// Two graphs of n nodes and m matchers' outputs. Output k depends on the seed and k, not on m.
/// Throws InputError if n is above `max_graph_pair_nodes` or an option is out of range.
[[nodiscard]] GraphPair random_graph_pair(std::size_t n, std::size_t m, std::uint64_t seed,
                                          GraphPairOptions const& options = {});

/// The two graphs as `match` and the distance `graph` take them.
[[nodiscard]] AttributedGraphs graphs_of(GraphPair const& pair);

}  // namespace epitome

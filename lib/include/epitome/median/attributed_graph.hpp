/// Graphs with attributes on nodes and edges: what `match` and the distance `graph` compare.
///
/// A set of points is a graph with positions and no edges. Attributes are compared by name, and one
/// that only one of two graphs has is passed over.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/median/graph.hpp"

namespace epitome {

/// Matching keeps a few numbers for each pair of a source and a target.
inline constexpr std::size_t max_graph_nodes = 5'000;
inline constexpr std::size_t max_graph_edges = 250'000;
/// The most attributes of the nodes, and of the edges.
inline constexpr std::size_t max_graph_attributes = 2'048;

/// One value for each node or for each edge: either numbers or labels.
struct Attribute {
    std::string name;
    std::vector<double> numbers = {};      ///< NaN is a missing value.
    std::vector<std::string> labels = {};  ///< Two labels are only equal or not.
};

/// One attribute for each column, called 1, 2, ...
[[nodiscard]] std::vector<Attribute> attributes_in_columns(MatrixView<double> values);

struct AttributedGraph {
    std::size_t nodes = 0;
    /// One row a node, with one to three coordinates, or empty. Each graph has a frame of its own,
    /// so one may be a moved, scaled, turned or bent copy of the other.
    Matrix<double> positions = {};
    std::vector<Attribute> node_attributes = {};
    EdgeList edges = {};  ///< Loops are passed over, and of repeated edges the first counts.
    std::vector<Attribute> edge_attributes = {};
    bool directed = false;  ///< Directions count if both graphs have them.

    /// One point a row. Up to three columns are positions, and more are attributes.
    [[nodiscard]] static AttributedGraph of_points(MatrixView<double> points);
};

struct AttributedGraphs {
    AttributedGraph source;
    AttributedGraph target;
};

}  // namespace epitome

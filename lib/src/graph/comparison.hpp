/// Two graphs in the form in which they are compared: only what both have, on common scales.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/median/attributed_graph.hpp"

namespace epitome::detail {

/// One row for each node, or for each arc. Column c means the same in both graphs.
struct Features {
    /// Over both graphs, each column has the mean 0 and the variance 1.
    Matrix<double> numbers = {};
    Matrix<std::int32_t> labels = {};  ///< Codes from 0.

    [[nodiscard]] std::size_t columns() const { return numbers.columns() + labels.columns(); }
};

/// One of the two graphs. An edge is two arcs, one from each end, and its direction is a label.
struct Side {
    std::size_t nodes = 0;
    /// Centred, and scaled so that the coordinates have a mean square of 1, far outliers apart.
    Matrix<double> positions = {};
    Matrix<double> given_positions = {};
    Features node_features = {};
    std::vector<std::size_t> first_arcs = {};  ///< Of each node, and the number of all arcs.
    std::vector<Element> heads = {};           ///< Where each arc leads.
    Features arc_features = {};

    [[nodiscard]] auto arcs_of(std::size_t node) const {
        return std::views::iota(first_arcs[node], first_arcs[node + 1]);
    }
    [[nodiscard]] std::size_t degree(std::size_t node) const {
        return first_arcs[node + 1] - first_arcs[node];
    }
};

struct Comparison {
    Side source;
    Side target;
    /// Whether both graphs came with edges. If not, points are joined to their nearest neighbours,
    /// and such arcs say nothing that the positions do not.
    bool has_own_edges = false;

    [[nodiscard]] std::size_t dimensions() const { return source.positions.columns(); }
    [[nodiscard]] bool has_node_values() const {
        return dimensions() + source.node_features.columns() > 0;
    }
    [[nodiscard]] bool has_arcs() const { return !source.heads.empty() && !target.heads.empty(); }
};

/// Throws InputError, which calls the graph `name`, if it is malformed or past a limit.
void check_graph(AttributedGraph const& graph, std::string const& name);

/// Throws InputError if a graph is malformed or past a limit, or if they share nothing to compare.
[[nodiscard]] Comparison compare(AttributedGraph const& source, AttributedGraph const& target);

/// The threads worth having for tasks that each hold tables of so many pairs of nodes. Small tasks
/// end before a thread is awake, and each large one takes memory.
[[nodiscard]] Execution sharing(Execution execution, std::size_t pairs);

/// Where an arc comes from.
struct ArcOrigin {
    std::size_t edge;
    std::int32_t direction;  ///< 1 along the edge, 2 against it, and 3 if there are both.
};

/// Gives the side these edges, and no features of arcs.
std::vector<ArcOrigin> set_arcs(Side& side, EdgeList const& edges);

[[nodiscard]] inline double squared_gap(std::span<double const> a, std::span<double const> b) {
    double sum = 0;
    for (std::size_t d = 0; d < a.size(); ++d) {
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    }
    return sum;
}

/// Adds to `sums(i, j)` the squared distance between row i of `sources` and row j of `targets`,
/// times `factor`.
void add_squared_gaps(Matrix<double>& sums, MatrixView<double> sources, MatrixView<double> targets,
                      double factor = 1);

}  // namespace epitome::detail

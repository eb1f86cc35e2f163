/// Matchers that go by the nodes' own attributes and positions, and those of their neighbours.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "epitome/assignment/assignment.hpp"
#include "match/matchers.hpp"

namespace epitome::detail {
namespace {

Matrix<double> neighbour_means(Side const& side, MatrixView<double> values) {
    Matrix<double> means(values.rows(), values.columns());
    for (std::size_t node = 0; node < side.nodes; ++node) {
        for (auto const arc : side.arcs_of(node)) {
            for (std::size_t d = 0; d < means.columns(); ++d) {
                means(node, d) +=
                    values(side.heads[arc], d) / static_cast<double>(side.degree(node));
            }
        }
    }
    return means;
}

}  // namespace

Matrix<double> attribute_costs(Comparison const& graphs) {
    auto const& source = graphs.source.node_features;
    auto const& target = graphs.target.node_features;
    Matrix<double> costs(graphs.source.nodes, graphs.target.nodes);
    add_squared_gaps(costs, source.numbers, target.numbers);
    for (std::size_t column = 0; column < source.labels.columns(); ++column) {
        for (std::size_t i = 0; i < costs.rows(); ++i) {
            for (std::size_t j = 0; j < costs.columns(); ++j) {
                costs(i, j) += source.labels(i, column) == target.labels(j, column) ? 0 : 2;
            }
        }
    }
    return costs;
}

Matrix<double> node_costs(Comparison const& graphs) {
    auto costs = attribute_costs(graphs);
    add_squared_gaps(costs, graphs.source.positions, graphs.target.positions);
    return costs;
}

Correspondence match_attributes(MatchTask const& task) {
    return solve_assignment(node_costs(task.graphs)).column_of_row;
}

Correspondence match_greedily(MatchTask const& task) {
    auto const costs = node_costs(task.graphs);
    std::vector<std::size_t> order(costs.rows());
    std::iota(order.begin(), order.end(), 0);
    task.random.shuffle(order);
    order.resize(std::min(costs.rows(), costs.columns()));
    Correspondence free(costs.columns());
    std::iota(free.begin(), free.end(), 0);
    Correspondence images(costs.rows(), unmatched);
    for (auto const source : order) {
        auto const best =
            std::ranges::min_element(free, {}, [&](auto j) { return costs(source, j); });
        images[source] = *best;
        free.erase(best);
    }
    return images;
}

Correspondence match_neighbourhoods(MatchTask const& task) {
    auto const& [source, target, has_own_edges] = task.graphs;
    auto costs = node_costs(task.graphs);
    add_squared_gaps(costs, neighbour_means(source, source.node_features.numbers),
                     neighbour_means(target, target.node_features.numbers));
    add_squared_gaps(costs, neighbour_means(source, source.positions),
                     neighbour_means(target, target.positions));
    return solve_assignment(costs).column_of_row;
}

/// Assigns twice, the second time with a reward for each edge that a pair would preserve if the
/// neighbours kept their first images.
Correspondence match_edges(MatchTask const& task) {
    auto const& [source, target, has_own_edges] = task.graphs;
    auto costs = node_costs(task.graphs);
    Assignment const first = solve_assignment(costs);
    // Labels may agree exactly, and then any reward breaks their ties.
    double const reward =
        std::max(first.cost / static_cast<double>(std::min(source.nodes, target.nodes)), 1e-6);
    for (std::size_t i = 0; i < source.nodes; ++i) {
        for (auto const arc : source.arcs_of(i)) {
            if (Element const image = first.column_of_row[source.heads[arc]]; image != no_partner) {
                for (auto const other : target.arcs_of(image)) {
                    costs(i, target.heads[other]) -= reward;
                }
            }
        }
    }
    return solve_assignment(costs).column_of_row;
}

/// Pairs points that are each other's nearest as they were given, for sets that share one frame.
Correspondence match_coordinates(MatchTask const& task) {
    auto const& sources = task.graphs.source.given_positions;
    auto const& targets = task.graphs.target.given_positions;
    std::vector<std::pair<double, Element>> of_source(sources.rows(), {HUGE_VAL, unmatched});
    std::vector<std::pair<double, Element>> of_target(targets.rows(), {HUGE_VAL, unmatched});
    for (Element i = 0; i < std::ssize(of_source); ++i) {
        for (Element j = 0; j < std::ssize(of_target); ++j) {
            double const gap = squared_gap(sources.row(i), targets.row(j));
            of_source[i] = std::min(of_source[i], {gap, j});
            of_target[j] = std::min(of_target[j], {gap, i});
        }
    }
    Correspondence images;
    for (auto const& [gap, nearest] : of_source) {
        images.push_back(of_target[nearest].second == std::ssize(images) ? nearest : unmatched);
    }
    return images;
}

}  // namespace epitome::detail

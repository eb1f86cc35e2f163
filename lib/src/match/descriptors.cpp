/// Matchers that describe each node by its surroundings, and assign by the descriptions.
#include <algorithm>
#include <array>
#include <cmath>

#include "epitome/assignment/assignment.hpp"
#include "match/matchers.hpp"

namespace epitome::detail {
namespace {

/// How crowded it is round each point, at radii that halve from the size of the set to about the
/// spacing of `points` points.
Matrix<double> crowding(MatrixView<double> positions, std::size_t points) {
    auto const radii = 3 + static_cast<std::size_t>(std::log2(points)) / 2;
    Matrix<double> sums(positions.rows(), radii);
    for (std::size_t i = 0; i < positions.rows(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            double gap = squared_gap(positions.row(i), positions.row(j)) / 16;
            for (std::size_t radius = 0; radius < radii; ++radius, gap *= 4) {
                double const nearness = 1 / ((1 + gap) * (1 + gap));
                sums(i, radius) += nearness;
                sums(j, radius) += nearness;
            }
        }
    }
    for (double& sum : sums.values()) {
        sum = std::sqrt(sum / static_cast<double>(positions.rows()));
    }
    return sums;
}

/// Each node's degree, triangles, and summaries of its arcs' features and of its neighbours'
/// labels. Then the same as the neighbours have them, for a few steps, as in colour refinement.
Matrix<double> surroundings(Side const& side) {
    constexpr std::size_t own = 7;
    constexpr std::size_t steps = 4;
    auto const mix_of = [](Features const& features, std::size_t row) {
        double sum = 0;
        for (std::uint64_t column = 0; auto const code : features.labels.row(row)) {
            sum += Random(derive_key(++column, code)).uniform();
        }
        for (double const number : features.numbers.row(row)) {
            sum += number;
        }
        return sum;
    };
    Matrix<double> values(side.nodes, own * steps);
    std::vector<std::size_t> seen_from(side.nodes, side.nodes);
    for (std::size_t node = 0; node < side.nodes; ++node) {
        auto const degree = static_cast<double>(side.degree(node));
        double triangles = 0;
        for (auto const arc : side.arcs_of(node)) {
            for (auto const next : side.arcs_of(side.heads[arc])) {
                triangles += seen_from[side.heads[next]] == node ? 1 : 0;
            }
            seen_from[side.heads[arc]] = node;
            double const mix = mix_of(side.arc_features, arc);
            values(node, 2) += mix / degree;
            for (std::size_t k = 0; k < 3; ++k) {  // The shares of low, middling and high values.
                values(node, 4 + k) +=
                    std::max(0.0, 1 - std::abs(mix + 1 - static_cast<double>(k))) / degree;
            }
            values(node, 3) += mix_of(side.node_features, side.heads[arc]) / degree;
        }
        values(node, 0) = std::log1p(degree);
        values(node, 1) = std::log1p(triangles);
    }
    for (std::size_t first = own; first < values.columns(); first += own) {
        for (std::size_t node = 0; node < side.nodes; ++node) {
            for (auto const arc : side.arcs_of(node)) {
                for (std::size_t column = first; column < first + own; ++column) {
                    values(node, column) += values(side.heads[arc], column - own) /
                                            static_cast<double>(side.degree(node));
                }
            }
        }
    }
    return values;
}

/// Adds the squared distances between rows, with each column at a variance of `weight`.
void add_standardised(Matrix<double>& costs, Matrix<double> sources, Matrix<double> targets,
                      double weight) {
    auto const rows = static_cast<double>(sources.rows() + targets.rows());
    for (std::size_t column = 0; column < sources.columns(); ++column) {
        auto const for_each_value = [&](auto visit) {
            for (auto* const values : {&sources, &targets}) {
                for (std::size_t row = 0; row < values->rows(); ++row) {
                    visit((*values)(row, column));
                }
            }
        };
        double mean = 0;
        double variance = 1e-12;
        for_each_value([&](double value) { mean += value / rows; });
        for_each_value([&](double value) { variance += (value - mean) * (value - mean) / rows; });
        for_each_value([&](double& value) { value /= std::sqrt(variance); });
    }
    add_squared_gaps(costs, sources, targets, weight);
}

/// The square roots of the shares of the other points in four rings of eight sectors.
Matrix<double> shape_contexts(MatrixView<double> points) {
    constexpr std::array squared_radii = {0.25, 1.0, 4.0};
    Matrix<double> counts(points.rows(), 32);
    for (std::size_t i = 0; i < points.rows(); ++i) {
        for (std::size_t j = 0; j < points.rows(); ++j) {
            double const x = points(j, 0) - points(i, 0);
            double const y = points(j, 1) - points(i, 1);
            auto const ring = std::ranges::count_if(
                squared_radii, [&](double radius) { return x * x + y * y > radius; });
            int const sector = (x < 0 ? 4 : 0) + (y < 0 ? 2 : 0) + (x * x < y * y ? 1 : 0);
            counts(i, ring * 8 + sector) += i == j ? 0 : 1;
        }
    }
    for (double& count : counts.values()) {
        count = std::sqrt(count / static_cast<double>(points.rows()));
    }
    return counts;
}

}  // namespace

Matrix<double> signature_costs(Comparison const& graphs) {
    auto const& [source, target, has_own_edges] = graphs;
    auto costs = attribute_costs(graphs);
    if (graphs.dimensions() > 0) {
        std::size_t const points = std::min(source.nodes, target.nodes);
        add_standardised(costs, crowding(source.positions, points),
                         crowding(target.positions, points), 0.5);
    }
    if (has_own_edges) {
        add_standardised(costs, surroundings(source), surroundings(target), 0.1);
    }
    return costs;
}

Correspondence match_signatures(MatchTask const& task) {
    return solve_assignment(signature_costs(task.graphs)).column_of_row;
}

Correspondence match_shape_contexts(MatchTask const& task) {
    auto costs = attribute_costs(task.graphs);
    add_squared_gaps(costs, shape_contexts(task.graphs.source.positions),
                     shape_contexts(task.graphs.target.positions), 4);
    return solve_assignment(costs).column_of_row;
}

}  // namespace epitome::detail

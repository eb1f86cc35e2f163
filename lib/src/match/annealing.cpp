#include <algorithm>
#include <cmath>

#include "graph/likelihood.hpp"
#include "match/matchers.hpp"

namespace epitome::detail {
namespace {

/// In variances of the blur, the squared distance at which two points are as well left unmatched.
constexpr double reach = 9;

/// Every so many nodes do for a blur in which `enough` points fill the set.
std::size_t stride_for(std::size_t nodes, double enough) {
    return static_cast<std::size_t>(std::max(1.0, static_cast<double>(nodes) / enough));
}

/// Moves the sources towards the targets that lie within the blur of their present places.
Matrix<double> moved_at(double blur, Matrix<double> const& places, Comparison const& graphs,
                        MatrixView<double> costs, Warp const& warp) {
    auto const& targets = graphs.target.positions;
    double const enough = 100 + 30 / std::pow(blur, static_cast<double>(graphs.dimensions()) / 2);
    std::size_t const stride = stride_for(std::min(places.rows(), targets.rows()), enough);
    std::vector<NodePair> pairs;
    std::vector<double> shares;
    for (std::size_t i = 0; i < places.rows(); i += stride) {
        for (std::size_t j = 0; j < targets.rows(); j += stride) {
            double const gap = squared_gap(places.row(i), targets.row(j)) / blur + costs(i, j);
            if (gap < 1.5 * reach) {
                pairs.emplace_back(i, j);
                shares.push_back(std::exp(-gap / 2));
            }
        }
    }
    balance(pairs, shares, targets.rows(), std::exp(-reach / 4));
    Matrix<double> goals(places.rows(), places.columns());
    std::vector<double> weights(places.rows());
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        auto const [i, j] = pairs[k];
        weights[i] += shares[k];
        for (std::size_t d = 0; d < goals.columns(); ++d) {
            goals(i, d) += (targets(j, d) - goals(i, d)) * shares[k] / weights[i];
        }
    }
    return warp.fit(goals, weights, {.noise = blur}, 0).means;
}

}  // namespace

Correspondence match_by_annealing(MatchTask const& task) {
    constexpr double first_blur = 0.3;
    constexpr double cooling = 0.7;
    auto const& graphs = task.graphs;
    auto const points = static_cast<double>(std::max(graphs.source.nodes, graphs.target.nodes));
    // It ends at a fifth of the spacing of points that fill their box evenly.
    double const last_blur =
        12 / std::pow(points, 2 / static_cast<double>(graphs.dimensions())) / 25;
    Warp const warp(graphs.source.positions);
    // Only what an attribute's cost has above the source's least one counts.
    auto costs = attribute_costs(graphs);
    for (std::size_t i = 0; i < costs.rows(); ++i) {
        double const least = std::ranges::min(costs.row(i));
        std::ranges::for_each(costs.row(i), [=](double& cost) { cost -= least; });
    }
    Matrix<double> places = graphs.source.positions;
    double blur = first_blur;
    for (; blur > last_blur; blur *= cooling) {
        places = moved_at(blur, places, graphs, costs, warp);
    }
    add_squared_gaps(costs, places, graphs.target.positions, 1 / last_blur);
    std::ranges::for_each(costs.values(), [](double& cost) { cost = 2 * reach - cost; });
    return best_pairs(costs);
}

}  // namespace epitome::detail

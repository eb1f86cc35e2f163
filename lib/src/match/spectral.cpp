#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/likelihood.hpp"
#include "match/matchers.hpp"

namespace epitome::detail {
namespace {

/// Each source with the few targets whose signatures are nearest, or the nearest of all those.
std::vector<NodePair> pairs_by_signature(Comparison const& graphs) {
    constexpr std::size_t per_source = 5;
    constexpr std::size_t most_pairs = 1'000;
    auto const costs = signature_costs(graphs);
    std::vector<std::pair<double, NodePair>> ranked;
    std::vector<std::pair<double, NodePair>> row(costs.columns());
    std::vector<std::pair<double, NodePair>> best(std::min(per_source, costs.columns()));
    for (std::size_t i = 0; i < costs.rows(); ++i) {
        for (std::size_t j = 0; j < row.size(); ++j) {
            row[j] = {costs(i, j), NodePair(i, j)};
        }
        std::ranges::partial_sort_copy(row, best);
        for (auto const& [cost, pair] : best) {
            // Against the last one kept, so that points in a uniform crowd do not go first.
            ranked.emplace_back(cost / (best.back().first + 1e-9), pair);
        }
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), most_pairs));
    auto const pairs = std::views::values(ranked);
    return {pairs.begin(), pairs.end()};
}

Matrix<float> agreement_of_lengths(Comparison const& graphs, std::span<NodePair const> pairs) {
    constexpr double tolerance = 0.15;  // In the units of `Side::positions`.
    auto const length = [](Side const& side, Element a, Element b) {
        return std::sqrt(squared_gap(side.positions.row(a), side.positions.row(b)));
    };
    Matrix<float> affinities(pairs.size(), pairs.size());
    for (std::size_t p = 0; p < pairs.size(); ++p) {
        auto const [i, j] = pairs[p];
        for (std::size_t q = 0; q < p; ++q) {
            if (auto const [k, l] = pairs[q]; i != k && j != l) {
                double const gap = length(graphs.source, i, k) - length(graphs.target, j, l);
                affinities(p, q) = affinities(q, p) =
                    static_cast<float>(std::max(0.0, 1 - gap * gap / (tolerance * tolerance)));
            }
        }
    }
    return affinities;
}

}  // namespace

Correspondence match_spectrally(MatchTask const& task) {
    constexpr int plain_steps = 5;
    constexpr int sharp_steps = 5;
    auto const pairs = pairs_by_signature(task.graphs);
    auto const affinities = agreement_of_lengths(task.graphs, pairs);
    std::vector<float> shares(pairs.size(), 1);
    std::vector<float> next(pairs.size());
    for (int step = 0; step < plain_steps + sharp_steps; ++step) {
        std::ranges::fill(next, 0);
        for (std::size_t p = 0; p < pairs.size(); ++p) {
            // Squares favour a cluster in which all pairs agree over a large and loose one.
            float const share = step < plain_steps ? shares[p] : shares[p] * shares[p];
            std::ranges::transform(
                affinities.row(p), next, next.begin(),
                [=](float affinity, float sum) { return sum + share * affinity; });
        }
        float const most = std::ranges::max(next) + 1e-9F;
        std::ranges::transform(next, shares.begin(), [=](float sum) { return sum / most; });
    }
    Matrix<double> gains(task.graphs.source.nodes, task.graphs.target.nodes);
    for (std::size_t p = 0; p < pairs.size(); ++p) {
        gains(pairs[p].first, pairs[p].second) = shares[p];
    }
    return best_pairs(gains, 0.6);
}

}  // namespace epitome::detail

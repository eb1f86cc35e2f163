#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/likelihood.hpp"
#include "match/affinity.hpp"
#include "match/matchers.hpp"

namespace epitome::detail {
namespace {

/// Each source with its cheapest targets: all of them, unless the affinities would be too many.
std::vector<NodePair> likely_pairs(Comparison const& graphs) {
    constexpr double most_pairs_of_arcs = 4e6;
    auto const& [source, target, has_own_edges] = graphs;
    double const share = most_pairs_of_arcs / static_cast<double>(source.heads.size()) /
                         static_cast<double>(target.heads.size());
    auto const count = static_cast<std::size_t>(std::ceil(std::min(share, 1.0) * target.nodes));
    Matrix<double> costs;
    if (count < target.nodes) {
        costs = graphs.dimensions() > 0 ? node_costs(graphs) : signature_costs(graphs);
    }
    std::vector<NodePair> pairs;
    std::vector<Element> order(target.nodes);
    for (std::size_t i = 0; i < source.nodes; ++i) {
        std::iota(order.begin(), order.end(), 0);
        if (count < target.nodes) {
            std::ranges::partial_sort(order, order.begin() + count, {},
                                      [&](Element j) { return std::pair(costs(i, j), j); });
        }
        for (std::size_t k = 0; k < count; ++k) {
            pairs.emplace_back(i, order[k]);
        }
    }
    return pairs;
}

/// The symmetric matrix of affinities between pairs, with each entry off the diagonal held once.
class Affinities {
public:
    Affinities(Comparison const& graphs, std::span<NodePair const> pairs) {
        constexpr std::size_t most_entries = 20'000'000;  // Only hubs on both sides come near it.
        constexpr double least = 0.02;
        auto const& [source, target, has_own_edges] = graphs;
        Matrix<std::int32_t> numbers(source.nodes, target.nodes, -1);
        for (std::int32_t number = 0; auto const& [i, j] : pairs) {
            numbers(i, j) = number++;
        }
        auto const columns = static_cast<double>(source.node_features.columns());
        auto const costs = columns > 0 ? attribute_costs(graphs) : Matrix<double>();
        ArcAffinity const affinity(graphs);
        // A node's attributes count as much as its arcs together.
        double const degree = static_cast<double>(source.heads.size()) / source.nodes;
        for (auto const& [i, j] : pairs) {
            diagonal_.push_back(columns > 0 ? degree * std::exp(-2 * costs(i, j) / columns) : 0);
            for (auto const arc : source.arcs_of(i)) {
                if (source.heads[arc] > i || entries_.size() > most_entries) {
                    break;
                }
                for (auto const image : target.arcs_of(j)) {
                    auto const other = numbers(source.heads[arc], target.heads[image]);
                    if (double const value = other < 0 ? 0 : affinity(arc, image); value > least) {
                        entries_.push_back({other, static_cast<float>(value)});
                    }
                }
            }
            ends_.push_back(entries_.size());
        }
    }

    void multiply(std::span<double const> vector, std::span<double> product) const {
        for (std::size_t row = 0, k = 0; row < vector.size(); ++row) {
            double sum = diagonal_[row] * vector[row];
            for (; k < ends_[row]; ++k) {
                auto const [column, value] = entries_[k];
                sum += value * vector[column];
                product[column] += value * vector[row];
            }
            product[row] = sum;  // Only later rows add to it.
        }
    }

private:
    struct Entry {
        std::int32_t column;
        float value;
    };
    std::vector<double> diagonal_;
    std::vector<Entry> entries_;
    std::vector<std::size_t> ends_;
};

double sum_of(std::span<double const> values) {
    return std::accumulate(values.begin(), values.end(), 1e-300);
}

}  // namespace

Correspondence match_by_random_walks(MatchTask const& task) {
    // The paper's share of the walk, and the sharpness of its jumps.
    constexpr double alpha = 0.2;
    constexpr double beta = 30;
    constexpr int most_steps = 30;
    auto const pairs = likely_pairs(task.graphs);
    Affinities const affinities(task.graphs, pairs);
    std::vector<double> visits(pairs.size(), 1 / static_cast<double>(pairs.size()));
    std::vector<double> walk(pairs.size());
    std::vector<double> jump(pairs.size());
    double change = 1;
    for (int step = 0; step < most_steps && change > 0.01; ++step) {
        affinities.multiply(visits, walk);
        double const sharpness = beta / (std::ranges::max(walk) + 1e-300);
        std::ranges::transform(walk, jump.begin(),
                               [=](double x) { return std::exp(sharpness * x); });
        balance(pairs, jump, task.graphs.target.nodes, 1);
        double const walked = alpha / sum_of(walk);
        double const jumped = (1 - alpha) / sum_of(jump);
        change = 0;
        for (std::size_t k = 0; k < visits.size(); ++k) {
            double const next = walked * walk[k] + jumped * jump[k];
            change += std::abs(next - std::exchange(visits[k], next));
        }
    }
    Matrix<double> gains(task.graphs.source.nodes, task.graphs.target.nodes);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        gains(pairs[k].first, pairs[k].second) = visits[k];
    }
    return best_pairs(gains);
}

}  // namespace epitome::detail

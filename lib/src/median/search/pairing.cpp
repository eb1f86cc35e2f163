#include "median/search/pairing.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/ragged.hpp"
#include "epitome/assignment/assignment.hpp"

namespace epitome::detail {
namespace {

using Indices = std::vector<std::size_t>;

Indices all_of(MatrixView<double> distances) {
    Indices members(distances.rows());
    std::iota(members.begin(), members.end(), 0);
    return members;
}

/// Splits the members, if there are two or more, into cycles of two or more.
Ragged<std::size_t> cycles_among(Indices const& members, MatrixView<double> distances,
                                 Pairing pairing, Execution const& execution) {
    Ragged<std::size_t> cycles;
    if (members.size() < 2) {
        return cycles;
    }
    double const sign = pairing == Pairing::nearest ? 1 : -1;
    Matrix<double> costs(members.size(), members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
        for (std::size_t j = 0; j < members.size(); ++j) {
            costs(i, j) = i == j ? forbidden : sign * distances(members[i], members[j]);
        }
    }
    auto next = solve_assignment(costs, {.execution = execution}).column_of_row;
    for (std::size_t first = 0; first < members.size(); ++first) {
        if (next[first] != no_partner) {
            for (auto i = first; next[i] != no_partner; i = std::exchange(next[i], no_partner)) {
                cycles.add(members[i]);
            }
            cycles.end_row();
        }
    }
    return cycles;
}

/// Each cycle uses up as much of its members' weights as the lightest has. The rest pair again.
double bound_within(MatrixView<double> distances, std::vector<Weight> weights,
                    Execution const& execution) {
    double bound = 0;
    for (Indices left = all_of(distances); left.size() >= 2;) {
        auto const cycles = cycles_among(left, distances, Pairing::farthest, execution);
        for (std::size_t c = 0; c < cycles.rows(); ++c) {
            auto const cycle = cycles[c];
            Weight const used =
                weights[std::ranges::min(cycle, {}, [&](std::size_t i) { return weights[i]; })];
            for (std::size_t i = 0; i < cycle.size(); ++i) {
                bound += static_cast<double>(used) / 2 *
                         distances(cycle[i], cycle[(i + 1) % cycle.size()]);
                weights[cycle[i]] -= used;
            }
        }
        std::erase_if(left, [&](std::size_t i) { return weights[i] == 0; });
    }
    return bound;
}

}  // namespace

std::vector<std::pair<std::size_t, std::size_t>> pair_up(MatrixView<double> distances,
                                                         Pairing pairing,
                                                         Execution const& execution) {
    auto const cycles = cycles_among(all_of(distances), distances, pairing, execution);
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t c = 0; c < cycles.rows(); ++c) {
        for (std::size_t i = 0; i + 1 < cycles[c].size(); i += 2) {
            pairs.emplace_back(cycles[c][i], cycles[c][i + 1]);
        }
    }
    return pairs;
}

double pairing_bound(Objective const& objective, Budget& budget) {
    // Inputs pair within groups, so that time is linear in their number.
    constexpr std::size_t largest_group = 100;
    auto const& inputs = objective.inputs();
    std::size_t const groups = (inputs.size() + largest_group - 1) / largest_group;
    double bound = 0;
    for (std::size_t group = 0; group < groups && (group == 0 || !budget.spent()); ++group) {
        std::vector<Element> images;
        std::vector<Weight> weights;
        for (std::size_t i = group; i < inputs.size(); i += groups) {
            std::size_t const k = objective.order()[i];
            images.insert(images.end(), inputs[k].begin(), inputs[k].end());
            weights.push_back(inputs.weights()[k]);
        }
        auto const distances = objective.distance_matrix(
            {images.data(), weights.size(), inputs.sources()}, budget.execution());
        bound += bound_within(distances, std::move(weights), budget.execution());
    }
    return bound;
}

}  // namespace epitome::detail

/// Spearman's footrule on mid-ranks. Ranks are counted from 0 and doubled here, to be whole.
#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/ensure.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "epitome/assignment/assignment.hpp"
#include "ranking/completion.hpp"
#include "ranking/distances.hpp"
#include "ranking/groups.hpp"
#include "ranking/margins.hpp"

namespace epitome::detail {
namespace {

struct MidRanks {
    Weight items;
    Unranked unranked;

    /// Of the group from `begin` to `end` in a ranking of `ranked` items. Under `ignore` it is
    /// stretched to all positions, and rounded to the nearest half.
    [[nodiscard]] Weight of_group(Weight begin, Weight end, Weight ranked) const {
        Weight const spread = unranked == Unranked::ignore ? items : ranked;
        return (2 * (begin + end) * spread + ranked) / (2 * ranked) - 1;
    }

    [[nodiscard]] Weight of_unranked(Weight ranked) const { return ranked + items - 1; }
};

/// From the weight at each mid-rank, what each position costs.
void fill_costs(std::span<Weight const> weights, std::span<double> costs) {
    Weight cost = 0;
    Weight slope = 0;
    for (Weight rank = 0; rank < std::ssize(weights); ++rank) {
        cost += rank * weights[rank];
        slope -= weights[rank];
    }
    for (std::size_t rank = 0; rank < weights.size(); ++rank) {
        if (rank % 2 == 0) {
            costs[rank / 2] = static_cast<double>(cost);
        }
        slope += 2 * weights[rank];
        cost += slope;
    }
}

Matrix<double> costs_of_positions(RankingSet const& inputs, RankingOptions const& options) {
    MidRanks const ranks = {static_cast<Weight>(inputs.items()), options.unranked};
    bool const unranked_count = options.unranked == Unranked::last;
    std::vector<Weight> if_unranked(2 * inputs.items());
    for (std::size_t k = 0; unranked_count && inputs.items() > 0 && k < inputs.size(); ++k) {
        if_unranked[ranks.of_unranked(std::ssize(inputs[k]))] += inputs.weights()[k];
    }
    auto const mentions = mentions_by_item(inputs);
    Matrix<double> costs(inputs.items(), inputs.items());
    parallel_for(inputs.items(), stage_of(options.execution, 0, 0.1), [&](std::size_t item, int) {
        std::vector<Weight> weights = if_unranked;
        for (auto const [input, begin, end] : mentions[item]) {
            Weight const ranked = std::ssize(inputs[input]);
            weights[ranks.of_group(begin, end, ranked)] += inputs.weights()[input];
            weights[ranks.of_unranked(ranked)] -= unranked_count ? inputs.weights()[input] : 0;
        }
        fill_costs(weights, costs.row(item));
    });
    return costs;
}

Ranking cheapest_input(RankingSet const& inputs, Unranked unranked, Matrix<double> const& costs) {
    Completion const completion(inputs, unranked, false);
    std::vector<Weight> sods(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        auto const order = completion.whole(inputs[k]);
        for (std::size_t position = 0; position < order.size(); ++position) {
            sods[k] += static_cast<Weight>(costs(order[position].item, position));
        }
    }
    return completion.cheapest(inputs, sods);
}

}  // namespace

std::vector<double> footrule_distances(RankingSet const& inputs, Ranking const& candidate,
                                       Unranked unranked) {
    MidRanks const ranks = {static_cast<Weight>(inputs.items()), unranked};
    std::vector<Weight> own(inputs.items());
    for_each_group(candidate, [&](Weight begin, Weight end) {
        for (auto const& entry : candidate.entries().subspan(begin, end - begin)) {
            own[entry.item] = begin + end - 1;
        }
    });
    std::vector<double> distances(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        Weight const ranked = std::ssize(inputs[k]);
        auto const if_unranked = [&](Weight rank) {
            return unranked == Unranked::last ? std::abs(rank - ranks.of_unranked(ranked)) : 0;
        };
        Weight halves =
            std::transform_reduce(own.begin(), own.end(), Weight{0}, std::plus(), if_unranked);
        for_each_group(inputs[k], [&](Weight begin, Weight end) {
            for (auto const& entry : inputs[k].entries().subspan(begin, end - begin)) {
                Weight const rank = own[entry.item];
                halves += std::abs(rank - ranks.of_group(begin, end, ranked)) - if_unranked(rank);
            }
        });
        distances[k] = static_cast<double>(halves) / 2;
    }
    return distances;
}

FoundRanking footrule_ranking(RankingSet const& inputs, RankingOptions const& options) {
    Stopwatch const stopwatch;
    auto const costs = costs_of_positions(inputs, options);
    Ranking best_input = cheapest_input(inputs, options.unranked, costs);
    double const seconds = stopwatch.seconds();
    auto const optimum =
        solve_assignment(costs, {.execution = stage_of(options.execution, 0.1, 1)});
    ensure(verify_assignment(costs, optimum), "the duals prove the assignment optimal");
    return {std::move(best_input), ranking_at(optimum.column_of_row), 0,
            certain_pairs(costs, optimum), seconds};
}

}  // namespace epitome::detail

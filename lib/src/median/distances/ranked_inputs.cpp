#include "median/distances/ranked_inputs.hpp"

#include <algorithm>
#include <numeric>

#include "ranking/footrule_costs.hpp"
#include "ranking/groups.hpp"
#include "ranking/inversions.hpp"
#include "ranking/margins.hpp"

namespace epitome::detail {

RankedInputs::RankedInputs(Binding const& binding, RankingDistances measure)
    : rankings(binding.rankings != nullptr ? *binding.rankings : rankings_in(binding.inputs)),
      distances(measure),
      unranked(binding.options.unranked),
      may_tie(binding.options.ties),
      borda(positions_in(borda_order(rankings, unranked, false))) {}

Correspondence RankedInputs::completion(std::size_t k) const {
    return completed(rankings[k], borda, may_tie);
}

CorrespondenceSet RankedInputs::keep(std::vector<double> const& sods) {
    constexpr std::size_t most_kept = 1000;
    constexpr std::size_t most_positions = 1'000'000;
    kept.resize(rankings.size());
    std::iota(kept.begin(), kept.end(), 0);
    if (!rankings.all_permutations()) {
        auto const count =
            std::clamp<std::size_t>(most_positions / (borda.size() + 1), 1, most_kept);
        auto const last = kept.begin() + std::min(count, kept.size());
        std::ranges::partial_sort(kept, last, [&](std::size_t k, std::size_t l) {
            return sods[k] != sods[l] ? sods[k] < sods[l]
                                      : std::ranges::lexicographical_compare(rankings[k].entries(),
                                                                             rankings[l].entries());
        });
        kept.erase(last, kept.end());
    }
    Matrix<Element> images(kept.size(), borda.size());
    std::vector<Weight> weights;
    for (std::size_t const k : kept) {
        std::ranges::copy(completed(rankings[k], borda, false), images.row(weights.size()).begin());
        weights.push_back(rankings.weights()[k]);
        kept_sods.push_back(sods[k]);
    }
    return {std::move(images), borda.size(), std::move(weights)};
}

std::vector<Correspondence> RankedInputs::positional_orders() const {
    auto const medians = FootruleCosts(rankings, unranked).cheapest_positions();
    return {positions_in(borda_order(rankings, unranked, may_tie)),
            positions_in(order_by(medians, may_tie))};
}

double RankedInputs::sod_by_definition(CorrespondenceView positions) const {
    return weighted_sum(rankings, distances(rankings, ranking_at(positions), unranked));
}

void RankedInputs::add_figures(MedianResult& result) const {
    result.ranking = ranking_at(result.correspondence);
    result.distances = distances(rankings, result.ranking, unranked);
    result.margins = margins_over_next(rankings, unranked, result.ranking);
    result.votes.assign(rankings.items(), 0);
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        for (auto const [item, position] : rankings[k].entries()) {
            result.votes[item] +=
                position == result.correspondence[item] ? rankings.weights()[k] : 0;
        }
    }
}

}  // namespace epitome::detail

#include "ranking/completion.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "ranking/groups.hpp"
#include "ranking/margins.hpp"

namespace epitome::detail {

Completion::Completion(RankingSet const& inputs, Unranked unranked, bool keeps_ties)
    : borda_(borda_order(inputs, unranked, false)),
      positions_(positions_in(borda_)),
      keeps_ties_(keeps_ties) {}

WeakOrder Completion::whole(Ranking const& input) const {
    WeakOrder order = weak_order_of(input);
    if (!keeps_ties_) {
        for_each_group(input, [&](std::size_t begin, std::size_t end) {
            auto const group = std::span(order).subspan(begin, end - begin);
            std::ranges::sort(group, {}, [&](Place place) { return positions_[place.item]; });
            std::ranges::for_each(group, [](Place& place) { place.tied = false; });
        });
    }
    auto const ranked = input.positions(borda_.size());
    std::ranges::copy_if(borda_, std::back_inserter(order),
                         [&](Place place) { return ranked[place.item] == unmatched; });
    return order;
}

Ranking Completion::cheapest(RankingSet const& inputs, std::span<Weight const> costs) const {
    Weight const least = std::ranges::min(costs);
    std::optional<std::size_t> best;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (costs[k] == least && (!best || std::ranges::lexicographical_compare(
                                               inputs[k].entries(), inputs[*best].entries()))) {
            best = k;
        }
    }
    return ranking_at(positions_in(whole(inputs[*best])));
}

}  // namespace epitome::detail

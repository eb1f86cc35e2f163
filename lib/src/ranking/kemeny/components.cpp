#include "ranking/kemeny/components.hpp"

#include <algorithm>
#include <numeric>

#include "core/strong_components.hpp"

namespace epitome::detail {

// The nodes are the places of the guide. An arc leads from an item to each that
// it should not be put ahead of, so the best component is the first to be complete.
std::vector<std::vector<Element>> strong_components(PairVotes const& votes,
                                                    std::span<Place const> guide,
                                                    Agreeing agreeing) {
    auto const has_arc = [&](std::size_t from, std::size_t to) {
        // Of a pair's three costs, a negative one is the least, and the only least.
        Weight const cost = votes.cost_before(guide[from].item, guide[to].item);
        return agreeing == Agreeing::every_optimum ? cost >= 0 : cost > 0;
    };
    std::vector<std::int32_t> places(guide.size());
    std::iota(places.begin(), places.end(), 0);
    std::vector<std::vector<Element>> components;
    for_each_strong_component(
        places.size(), places, [&](auto) { return std::span(places); }, has_arc,
        [&](std::span<std::int32_t> members) {
            std::ranges::sort(members);
            std::ranges::transform(members, std::back_inserter(components.emplace_back()),
                                   [&](std::int32_t place) { return guide[place].item; });
        });
    return components;
}

}  // namespace epitome::detail

#include "ranking/kemeny/components.hpp"

#include <algorithm>

namespace epitome::detail {

// Gabow's path-based search, over the places of the guide. An arc leads from an item to each that
// it should not be put ahead of, so the best component is the first to be complete.
std::vector<std::vector<Element>> strong_components(PairVotes const& votes,
                                                    std::span<Place const> guide,
                                                    Agreeing agreeing) {
    auto const has_arc = [&](std::size_t from, std::size_t to) {
        // Of a pair's three costs, a negative one is the least, and the only least.
        Weight const cost = votes.cost_before(guide[from].item, guide[to].item);
        return agreeing == Agreeing::every_optimum ? cost >= 0 : cost > 0;
    };
    constexpr std::size_t unseen = -1;
    constexpr std::size_t complete = -2;
    std::vector<std::size_t> height(guide.size(), unseen);  // In `open`.
    std::vector<std::size_t> next_arc(guide.size());
    std::vector<std::size_t> open;
    std::vector<std::size_t> path;
    std::vector<std::size_t> roots;  // The heights at which components may begin.
    auto const enter = [&](std::size_t place) {
        roots.push_back(height[place] = open.size());
        open.push_back(place);
        path.push_back(place);
    };
    std::vector<std::vector<Element>> components;
    auto const leave = [&](std::size_t place) {
        path.pop_back();
        if (roots.back() != height[place]) {
            return;
        }
        auto const members = std::span(open).subspan(roots.back());
        std::ranges::sort(members);
        components.emplace_back();
        for (std::size_t const member : members) {
            components.back().push_back(guide[member].item);
            height[member] = complete;
        }
        open.resize(roots.back());
        roots.pop_back();
    };
    for (std::size_t first = 0; first < guide.size(); ++first) {
        if (height[first] == unseen) {
            enter(first);
        }
        while (!path.empty()) {
            std::size_t const from = path.back();
            std::size_t const to = next_arc[from]++;
            if (to == guide.size()) {
                leave(from);
            } else if (height[to] == unseen && has_arc(from, to)) {
                enter(to);
            } else if (height[to] < roots.back() && has_arc(from, to)) {
                while (roots.back() > height[to]) {
                    roots.pop_back();
                }
            }
        }
    }
    return components;
}

}  // namespace epitome::detail

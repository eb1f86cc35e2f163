/// A ranking's groups of tied items, and rankings as the solver keeps them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/ranking/ranking.hpp"
#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

/// Calls `visit(begin, end)` with the entries of each group, best first.
template <class Visit>
void for_each_group(Ranking const& ranking, Visit const& visit) {
    auto const entries = ranking.entries();
    for (std::uint32_t begin = 0, end = 0; begin < entries.size(); begin = end) {
        while (end < entries.size() && entries[end].position == entries[begin].position) {
            ++end;
        }
        visit(begin, end);
    }
}

/// From each item's position.
[[nodiscard]] inline Ranking ranking_at(std::span<Element const> positions) {
    return Ranking::from_ranks(std::vector<double>(positions.begin(), positions.end()));
}

[[nodiscard]] inline WeakOrder weak_order_of(Ranking const& ranking) {
    WeakOrder order;
    for (auto const [item, position] : ranking.entries()) {
        order.push_back({item, position < std::ssize(order)});
    }
    return order;
}

}  // namespace epitome::detail

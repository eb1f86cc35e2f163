/// A ranking's groups of tied items, and rankings as the solver keeps them.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "correspondence/inverse.hpp"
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

/// Calls `visit(item, begin, end)` for each ranked item, best first, with the entries of its group.
template <class Visit>
void for_each_ranked(Ranking const& ranking, Visit const& visit) {
    for_each_group(ranking, [&](std::uint32_t begin, std::uint32_t end) {
        for (auto const& entry : ranking.entries().subspan(begin, end - begin)) {
            visit(entry.item, begin, end);
        }
    });
}

/// The items by their positions, which must be below their number. Equal ones tie if `may_tie`.
[[nodiscard]] inline WeakOrder order_at(std::span<Element const> positions, bool may_tie) {
    std::vector<Element> next(positions.size() + 1);
    for (Element const position : positions) {
        ++next[position + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    auto const first = next;
    WeakOrder order(positions.size());
    for (Element item = 0; item < std::ssize(positions); ++item) {
        Element const place = next[positions[item]]++;
        order[place] = {item, may_tie && place > first[positions[item]]};
    }
    return order;
}

/// From each item's position.
[[nodiscard]] inline Ranking ranking_at(std::span<Element const> positions) {
    std::vector<Element> items;
    std::vector<double> ranks;
    for (Place const place : order_at(positions, false)) {
        items.push_back(place.item);
        ranks.push_back(positions[place.item]);
    }
    return Ranking::from_ranks(items, ranks);
}

/// From permutations, which give each item its position.
[[nodiscard]] inline RankingSet rankings_in(CorrespondenceSet const& inputs) {
    std::vector<Ranking> rankings;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        rankings.push_back(Ranking::from_order(inverse(inputs[k], inputs.targets())));
    }
    return {
        std::move(rankings), inputs.sources(), {inputs.weights().begin(), inputs.weights().end()}};
}

/// Each item's position once the items that `input` leaves out follow its others. They keep the
/// order of `guide`, a permutation, which also breaks the input's ties unless those are kept.
[[nodiscard]] inline Correspondence completed(Ranking const& input, CorrespondenceView guide,
                                              bool keeps_ties) {
    Correspondence positions = input.positions(guide.size());
    std::vector<Element> next_in_group(input.size() + 1);
    std::iota(next_in_group.begin(), next_in_group.end(), 0);
    for (Element const item : inverse(guide, guide.size())) {
        if (Element& position = positions[item]; position == unmatched) {
            position = next_in_group.back()++;
        } else if (!keeps_ties) {
            position = next_in_group[position]++;
        }
    }
    return positions;
}

}  // namespace epitome::detail

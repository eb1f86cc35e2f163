#include "ranking/footrule_costs.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <ranges>

#include "ranking/groups.hpp"
#include "ranking/margins.hpp"

namespace epitome::detail {
namespace {

/// Ranks are counted from 0 and doubled here, to be whole.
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

}  // namespace

FootruleCosts::FootruleCosts(RankingSet const& inputs, Unranked unranked)
    : shared_(inputs.items()) {
    MidRanks const ranks = {static_cast<Weight>(inputs.items()), unranked};
    auto const leaves_some_last = [&](std::size_t k) {
        return unranked == Unranked::last && inputs[k].size() < inputs.items();
    };
    // Each item starts as unranked everywhere, and an input that ranks it takes that vote back.
    std::vector<std::pair<Weight, Weight>> votes;
    for (auto const& mentions : mentions_by_item(inputs)) {
        for (auto const [k, begin, end] : mentions) {
            Weight const ranked = std::ssize(inputs[k]);
            votes.emplace_back(ranks.of_group(begin, end, ranked), inputs.weights()[k]);
            if (leaves_some_last(k)) {
                votes.emplace_back(ranks.of_unranked(ranked), -inputs.weights()[k]);
            }
        }
        add_pieces(std::exchange(votes, {}));
    }
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (leaves_some_last(k)) {
            votes.emplace_back(ranks.of_unranked(std::ssize(inputs[k])), inputs.weights()[k]);
        }
    }
    add_pieces(std::move(votes));
    for (Element position = 0; position < ranks.items; ++position) {
        shared_[position] = static_cast<double>(at(static_cast<Element>(ranks.items), position));
    }
}

void FootruleCosts::add_pieces(std::vector<std::pair<Weight, Weight>> votes) {
    std::ranges::sort(votes);
    Piece piece = {-1, 0, 0};
    for (auto const& [rank, weight] : votes) {
        piece = {piece.rank, piece.base + weight * rank, piece.slope - weight};
    }
    for (auto const& [rank, weight] : votes) {
        if (rank > piece.rank) {
            pieces_.add(piece);
        }
        piece = {rank, piece.base - 2 * weight * rank, piece.slope + 2 * weight};
    }
    pieces_.add(piece);
    pieces_.end_row();
}

Weight FootruleCosts::at(Element item, Element position) const {
    Weight const rank = 2 * Weight{position};
    Piece const& piece =
        *std::prev(std::ranges::upper_bound(pieces_[item], rank, {}, &Piece::rank));
    return static_cast<Weight>(shared_[position]) + piece.base + piece.slope * rank;
}

// At the sizes that are solved exactly no term is above 2⁵³, so doubles hold them.
void FootruleCosts::fill(Element item, Element first, std::span<double> costs) const {
    auto end = static_cast<Element>(first + costs.size());
    for (std::size_t i = pieces_[item].size(); i-- > 0 && end > first;) {
        auto const [rank, base, slope] = pieces_[item][i];
        Element const begin = std::clamp(static_cast<Element>((rank + 1) / 2), first, end);
        for (Element position = begin; position < end; ++position) {
            costs[position - first] = shared_[position] + static_cast<double>(base) +
                                      static_cast<double>(2 * slope) * position;
        }
        end = begin;
    }
}

std::vector<Weight> FootruleCosts::cheapest_positions() const {
    auto const items = static_cast<Element>(shared_.size());
    std::vector<Weight> positions(items);
    for (Element item = 0; item < items; ++item) {
        Element low = 0;
        for (Element high = items - 1; low < high;) {
            Element const middle = std::midpoint(low, high);
            bool const falls = at(item, middle + 1) < at(item, middle);
            (falls ? low : high) = falls ? middle + 1 : middle;
        }
        positions[item] = low;
    }
    return positions;
}

std::vector<double> footrule_distances(RankingSet const& inputs, Ranking const& candidate,
                                       Unranked unranked) {
    MidRanks const ranks = {static_cast<Weight>(inputs.items()), unranked};
    std::vector<Weight> own(inputs.items());
    for_each_ranked(candidate,
                    [&](Element item, Weight begin, Weight end) { own[item] = begin + end - 1; });
    std::vector<double> distances(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        Weight const ranked = std::ssize(inputs[k]);
        auto const if_unranked = [&](Weight rank) {
            return unranked == Unranked::last ? std::abs(rank - ranks.of_unranked(ranked)) : 0;
        };
        Weight halves =
            std::transform_reduce(own.begin(), own.end(), Weight{0}, std::plus(), if_unranked);
        for_each_ranked(inputs[k], [&](Element item, Weight begin, Weight end) {
            halves +=
                std::abs(own[item] - ranks.of_group(begin, end, ranked)) - if_unranked(own[item]);
        });
        distances[k] = static_cast<double>(halves) / 2;
    }
    return distances;
}

}  // namespace epitome::detail

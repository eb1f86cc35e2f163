#include "ranking/kemeny/pair_votes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace epitome::detail {
namespace {

Matrix<std::int32_t> square_part(Matrix<std::int32_t> const& whole,
                                 std::span<Element const> chosen) {
    Matrix<std::int32_t> part(chosen.size(), chosen.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        auto const row = whole.row(chosen[i]);
        std::ranges::transform(chosen, part.row(i).begin(), [&](Element b) { return row[b]; });
    }
    return part;
}

}  // namespace

Weight PairVotes::cost(std::span<Place const> order) const {
    Weight sum = 0;
    for (std::size_t i = 0, group_end = 0; i < order.size(); ++i) {
        for (group_end = std::max(group_end, i + 1);
             group_end < order.size() && order[group_end].tied;) {
            ++group_end;
        }
        for (Place const later : order.subspan(group_end)) {
            sum += cost_before(order[i].item, later.item);
        }
    }
    return sum;
}

Weight PairVotes::least_cost() const {
    Weight sum = 0;
    for (Element a = 0; a < static_cast<Element>(items()); ++a) {
        for (Element b = 0; b < a; ++b) {
            sum += std::min<Weight>(0, (has_ties() ? ties(a, b) : 0) - std::abs(margins(a, b)));
        }
    }
    return sum;
}

PairVotes PairVotes::among(std::span<Element const> chosen) const {
    PairVotes part = {square_part(margins, chosen)};
    if (has_ties()) {
        part.ties = square_part(ties, chosen);
    }
    if (std::ranges::all_of(part.ties.values(), std::logical_not())) {
        part.ties = {};
    }
    return part;
}

std::vector<Element> number_by_place(std::span<Place> order) {
    std::vector<Element> items;
    for (Place& place : order) {
        items.push_back(std::exchange(place.item, static_cast<Element>(items.size())));
    }
    return items;
}

void restore_numbers(std::span<Place> order, std::span<Element const> items) {
    std::ranges::for_each(order, [&](Place& place) { place.item = items[place.item]; });
}

std::vector<Element> positions_in(std::span<Place const> order) {
    std::vector<Element> positions(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        positions[order[i].item] =
            order[i].tied ? positions[order[i - 1].item] : static_cast<Element>(i);
    }
    return positions;
}

WeakOrder order_by(std::span<Weight const> scores, bool may_tie) {
    WeakOrder order(scores.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        order[i].item = static_cast<Element>(i);
    }
    std::ranges::stable_sort(order, {}, [&](Place place) { return scores[place.item]; });
    for (std::size_t i = 1; may_tie && i < order.size(); ++i) {
        order[i].tied = scores[order[i].item] == scores[order[i - 1].item];
    }
    return order;
}

}  // namespace epitome::detail

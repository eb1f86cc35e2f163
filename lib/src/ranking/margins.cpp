#include "ranking/margins.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "ranking/groups.hpp"

namespace epitome::detail {
namespace {

/// Adds an input's votes on the item at `own` to its margins over all the items that it ranks.
void add_margins(CorrespondenceView positions, Element own, std::int32_t weight,
                 std::span<std::int32_t> margins) {
    for (std::size_t other = 0; other < margins.size(); ++other) {
        Element const position = positions[other];
        bool const is_better =
            static_cast<std::uint32_t>(position) < static_cast<std::uint32_t>(own);
        margins[other] += (position > own ? weight : 0) - (is_better ? weight : 0);
    }
}

std::vector<std::int32_t> listing_weights(RankingSet const& inputs, Unranked unranked) {
    std::vector<std::int32_t> weights(inputs.items());
    for (std::size_t k = 0; unranked == Unranked::last && k < inputs.size(); ++k) {
        for (auto const& entry : inputs[k].entries()) {
            weights[entry.item] += static_cast<std::int32_t>(inputs.weights()[k]);
        }
    }
    return weights;
}

}  // namespace

std::vector<std::vector<Mention>> mentions_by_item(RankingSet const& inputs) {
    std::vector<std::vector<Mention>> mentions(inputs.items());
    for (std::uint32_t k = 0; k < inputs.size(); ++k) {
        for_each_ranked(inputs[k], [&](Element item, std::uint32_t begin, std::uint32_t end) {
            mentions[item].push_back({k, begin, end});
        });
    }
    return mentions;
}

MarginCounter::MarginCounter(RankingSet const& inputs, Unranked unranked)
    : inputs_(inputs),
      unranked_(unranked),
      mentions_(mentions_by_item(inputs)),
      listed_(listing_weights(inputs, unranked)),
      positions_(inputs.size()),
      work_(std::pow(static_cast<double>(inputs.items()), 2)) {
    constexpr std::size_t fewest_for_vectors = 32;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (inputs[k].size() >= std::max(fewest_for_vectors, inputs.items() / 2)) {
            positions_[k] = inputs[k].positions(inputs.items());
        }
        work_ +=
            std::pow(static_cast<double>(inputs[k].size()), 2) / (positions_[k].empty() ? 1 : 3);
    }
}

// An input that ranks both items adds the same to their two listings, which therefore cancel.
void MarginCounter::count(Element item, std::span<std::int32_t> margins,
                          std::span<std::int32_t> ties) const {
    std::ranges::transform(listed_, margins.begin(),
                           [&](std::int32_t other) { return listed_[item] - other; });
    std::ranges::fill(ties, 0);
    for (auto const [input, begin, end] : mentions_[item]) {
        auto const entries = inputs_[input].entries();
        auto const weight = static_cast<std::int32_t>(inputs_.weights()[input]);
        if (positions_[input].empty()) {
            for (auto const& better : entries.first(begin)) {
                margins[better.item] -= weight;
            }
            for (auto const& worse : entries.subspan(end)) {
                margins[worse.item] += weight;
            }
        } else {
            add_margins(positions_[input], static_cast<Element>(begin), weight, margins);
        }
        for (auto const& tied : entries.subspan(begin, ties.empty() ? 0 : end - begin)) {
            ties[tied.item] += tied.item != item ? weight : 0;
        }
    }
}

PairVotes MarginCounter::table(bool with_ties, Execution const& execution) const {
    std::size_t const items = inputs_.items();
    PairVotes votes = {{items, items}};
    for (std::size_t k = 0; with_ties && !votes.has_ties() && k < inputs_.size(); ++k) {
        if (inputs_[k].has_ties()) {
            votes.ties = {items, items};
        }
    }
    parallel_for(items, execution, [&](std::size_t item, int) {
        count(static_cast<Element>(item), votes.margins.row(item),
              votes.has_ties() ? votes.ties.row(item) : std::span<std::int32_t>());
    });
    return votes;
}

WeakOrder borda_order(RankingSet const& inputs, Unranked unranked, bool may_tie) {
    auto const listed = listing_weights(inputs, unranked);
    std::vector<Weight> scores(inputs.items());
    std::ranges::transform(listed, scores.begin(),
                           [&](Weight weight) { return -weight * std::ssize(listed); });
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for_each_ranked(inputs[k], [&](Element item, Weight begin, Weight end) {
            scores[item] += inputs.weights()[k] * (begin - (std::ssize(inputs[k]) - end));
        });
    }
    return order_by(scores, may_tie);
}

std::vector<Weight> margins_over_next(RankingSet const& inputs, Unranked unranked,
                                      Ranking const& ranking) {
    auto const order = ranking.entries();
    auto const listed = listing_weights(inputs, unranked);
    std::vector<Weight> margins(inputs.items());
    std::vector<Element> next(inputs.items());
    for (std::size_t i = 0; i < order.size(); ++i) {
        Element const item = order[i].item;
        next[item] = order[std::min(i + 1, order.size() - 1)].item;
        margins[item] = listed[item] - listed[next[item]];
    }
    std::vector<Element> positions(inputs.items(), unmatched);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (auto const [item, position] : inputs[k].entries()) {
            positions[item] = position;
        }
        for (auto const [item, position] : inputs[k].entries()) {
            if (Element const other = positions[next[item]]; other != unmatched) {
                margins[item] += inputs.weights()[k] * std::clamp(other - position, -1, 1);
            }
        }
        for (auto const& entry : inputs[k].entries()) {
            positions[entry.item] = unmatched;
        }
    }
    return margins;
}

}  // namespace epitome::detail

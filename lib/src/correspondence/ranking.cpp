#include "epitome/ranking/ranking.hpp"
#include "correspondence/inverse.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace epitome {

Ranking::Ranking(std::vector<Entry> entries) : entries_(std::move(entries)) {
    if (auto const least = std::ranges::min_element(entries_); size() > 0 && least->item < 0) {
        throw InputError(fmt::format("items are counted from 0, but one is {}", least->item));
    }
    if (auto const twice = detail::repeated_image(order())) {
        throw InputError(fmt::format("a ranking has the item {} twice", *twice));
    }
    auto const place = [](Entry const& entry) { return std::pair(entry.position, entry.item); };
    if (!std::ranges::is_sorted(entries_, {}, place)) {
        std::ranges::sort(entries_, {}, place);
    }
}

Ranking Ranking::from_order(std::vector<Element> const& order) {
    std::vector<Entry> entries;
    entries.reserve(order.size());
    for (Element const item : order) {
        entries.push_back({item, static_cast<Element>(entries.size())});
    }
    return Ranking(std::move(entries));
}

Ranking Ranking::from_groups(std::vector<std::vector<Element>> const& groups) {
    std::vector<Entry> entries;
    for (auto const& group : groups) {
        auto const position = static_cast<Element>(entries.size());
        for (Element const item : group) {
            entries.push_back({item, position});
        }
    }
    return Ranking(std::move(entries));
}

Ranking Ranking::from_ranks(std::vector<double> const& ranks) {
    std::vector<Element> items(ranks.size());
    std::iota(items.begin(), items.end(), 0);
    return from_ranks(items, ranks);
}

Ranking Ranking::from_ranks(std::span<Element const> items, std::span<double const> ranks) {
    if (items.size() != ranks.size()) {
        throw InputError(fmt::format("{} items have {} ranks", items.size(), ranks.size()));
    }
    std::vector<std::pair<double, Element>> ranked;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!std::isnan(ranks[i])) {
            ranked.emplace_back(ranks[i], items[i]);
        }
    }
    if (!std::ranges::is_sorted(ranked)) {
        std::ranges::sort(ranked);
    }
    std::vector<Entry> entries(ranked.size());
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        bool const is_tied = i > 0 && ranked[i].first == ranked[i - 1].first;
        entries[i] = {ranked[i].second,
                      is_tied ? entries[i - 1].position : static_cast<Element>(i)};
    }
    return Ranking(std::move(entries));
}

std::vector<Element> Ranking::order() const {
    std::vector<Element> items(size());
    std::ranges::transform(entries_, items.begin(), &Entry::item);
    return items;
}

std::vector<std::vector<Element>> Ranking::groups() const {
    std::vector<std::vector<Element>> groups;
    for (std::size_t i = 0; i < size(); ++i) {
        if (std::cmp_equal(entries_[i].position, i)) {
            groups.emplace_back();
        }
        groups.back().push_back(entries_[i].item);
    }
    return groups;
}

bool Ranking::has_ties() const {
    return std::ranges::adjacent_find(entries_, {}, &Entry::position) != entries_.end();
}

std::vector<Element> Ranking::positions(std::size_t items) const {
    std::vector<Element> positions(items, unmatched);
    for (auto const [item, position] : entries_) {
        if (std::cmp_greater_equal(item, items)) {
            throw InputError(fmt::format("a ranking of {} items has the item {}", items, item));
        }
        positions[item] = position;
    }
    return positions;
}

RankingSet::RankingSet(std::vector<Ranking> rankings, std::size_t items,
                       std::vector<Weight> weights)
    : rankings_(std::move(rankings)), items_(items), weights_(std::move(weights)) {
    constexpr Weight most_weight = CorrespondenceSet::max_total_weight;
    if (rankings_.empty()) {
        throw InputError("a median needs at least one ranking");
    }
    if (weights_.empty()) {
        weights_.assign(size(), 1);
    }
    if (weights_.size() != size()) {
        throw InputError(fmt::format("{} rankings have {} weights", size(), weights_.size()));
    }
    for (std::size_t k = 0; k < size(); ++k) {
        if (weights_[k] < 1 || weights_[k] > most_weight - total_weight_) {
            throw InputError(
                fmt::format("the weights must be positive and sum to at most {}", most_weight));
        }
        total_weight_ += weights_[k];
        for (auto const& entry : rankings_[k].entries()) {
            if (std::cmp_greater_equal(entry.item, items)) {
                throw InputError(fmt::format("ranking {} has the item {}, but there are only {}",
                                             k + 1, entry.item, items));
            }
        }
        all_permutations_ =
            all_permutations_ && rankings_[k].size() == items && !rankings_[k].has_ties();
    }
}

}  // namespace epitome

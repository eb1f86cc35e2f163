#include "table/groups.hpp"

#include <algorithm>
#include <memory>

#include "core/disjoint_sets.hpp"
#include "sharing/combine.hpp"
#include "sharing/meeting.hpp"
#include "table/slice.hpp"

namespace epitome::detail {

KeySets::KeySets(std::vector<Pair> pairs) {
    std::erase_if(pairs, [](Pair const& pair) { return pair.first == pair.second; });
    std::vector<std::uint64_t> keys;
    for (auto const& [first, second] : pairs) {
        keys.insert(keys.end(), {first, second});
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    auto const place_of = [&](std::uint64_t key) {
        return static_cast<Row>(std::ranges::lower_bound(keys, key) - keys.begin());
    };
    DisjointSets<Row> sets(keys.size());
    for (auto const& [first, second] : pairs) {
        sets.join(place_of(first), place_of(second));
    }
    members_ = std::move(pairs);
    members_.clear();
    for (Row const root : std::move(sets).roots()) {
        members_.push_back({keys[members_.size()], keys[root]});
    }
}

std::uint64_t KeySets::leader_of(std::uint64_t key) const {
    auto const found = std::ranges::lower_bound(members_, key, {}, &Pair::first);
    return found != members_.end() && found->first == key ? found->second : key;
}

std::unordered_map<std::uint64_t, std::size_t> KeySets::sizes() const {
    std::unordered_map<std::uint64_t, std::size_t> sizes;
    std::ranges::for_each(members_, [&](Pair const& member) { ++sizes[member.second]; });
    return sizes;
}

KeySets KeySets::up_to(std::size_t largest) const {
    auto small = *this;
    auto const all = sizes();
    std::erase_if(small.members_,
                  [&](Pair const& member) { return all.at(member.second) > largest; });
    return small;
}

void KeySets::merge(KeySets const& other) {
    members_.insert(members_.end(), other.members_.begin(), other.members_.end());
    *this = KeySets(std::move(members_));
}

KeySets linked_groups(EncodedRows const& rows, LinkOf const& link_of) {
    constexpr std::size_t pairs_at_once = 1 << 19;
    Meeting meeting(rows.count(), sizeof(std::uint64_t), rows.streaming());
    rows.for_each([&](RowBatch const& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (auto const link = link_of(batch, i); link != missing_hash) {
                std::uint64_t const group = batch.group_of(i);
                meeting.add(link, &group);
            }
        }
    });
    KeySets sets;
    std::vector<KeySets::Pair> pairs;
    meeting.for_each(2, [&](Meeting::Notes groups) {
        for (char const* const group : groups.subspan(1)) {
            pairs.push_back({note_at<std::uint64_t>(groups[0]), note_at<std::uint64_t>(group)});
        }
        if (pairs.size() > pairs_at_once + sets.members().size()) {
            sets.merge(KeySets(std::exchange(pairs, {})));
        }
    });
    sets.merge(KeySets(std::move(pairs)));
    combine(rows.team(), sets);
    return sets;
}

void merge_groups(EncodedRows& rows, KeySets sets) {
    if (sets.members().empty()) {
        return;
    }
    rows.format.has_groups = true;
    rows.amend([sets = std::move(sets)](RowBatch& batch) {
        std::vector<std::uint64_t> groups(batch.size());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            groups[i] = sets.leader_of(batch.group_of(i));
        }
        batch.groups = std::move(groups);
    });
}

}  // namespace epitome::detail

/// Groups that merge, because some of their rows must stay together.
///
/// Every rank learns of every merger, so memory grows with the groups that merge, by 16 bytes each.
#pragma once

#include <unordered_map>
#include <utility>

#include "table/encoded_rows.hpp"

namespace epitome::detail {

/// Sets of two or more keys, in which each key stands for the least of its set.
class KeySets {
public:
    struct Pair {
        std::uint64_t first;
        std::uint64_t second;
    };

    KeySets() = default;
    /// The connected sets of these pairs.
    explicit KeySets(std::vector<Pair> pairs);

    /// Each key with the least of its set, by rising key.
    [[nodiscard]] std::vector<Pair> const& members() const { return members_; }
    /// A key that is in no set stands for itself.
    [[nodiscard]] std::uint64_t leader_of(std::uint64_t key) const;

    /// The members of each set, by its leader.
    [[nodiscard]] std::unordered_map<std::uint64_t, std::size_t> sizes() const;
    /// The sets that have no more members than this.
    [[nodiscard]] KeySets up_to(std::size_t largest) const;

    void merge(KeySets const& other);
    auto fields() { return std::tie(members_); }

private:
    std::vector<Pair> members_;
};

/// A hash for a row of a batch. Rows with one hash stay together, unless it is `missing_hash`.
using LinkOf = std::function<std::uint64_t(RowBatch const&, std::size_t)>;

/// The groups that the links connect. Collective.
[[nodiscard]] KeySets linked_groups(EncodedRows const& rows, LinkOf const& link_of);

/// Makes each set one group. Rows that had none then have groups, unless there is no set.
void merge_groups(EncodedRows& rows, KeySets sets);

}  // namespace epitome::detail

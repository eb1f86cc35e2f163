#pragma once

#include <functional>
#include <span>

#include "sharing/bins.hpp"

namespace epitome::detail {

/// Finds the items with equal hashes, where most have a hash of their own.
///
/// An item's number takes the place of its hash's low bits, so it needs half of what a `Meeting`
/// does. Some 45 bits still count, and which they are depends on the count of items alone.
class Collisions {
public:
    /// All ranks' numbers are below `items`. Refers to the team of `streaming`.
    Collisions(std::size_t items, Streaming const& streaming);

    /// The item of `hashes[i]` is `numbers[i] * factor + offset`.
    void add(std::span<std::uint64_t const> hashes, std::span<std::uint32_t const> numbers,
             std::uint64_t factor, std::uint64_t offset);

    /// Shows each set of two or more items to one of the ranks. Collective. Call it once.
    void for_each(std::function<void(std::span<std::uint64_t const>)> const& visit);

private:
    Team const& team_;
    int item_bits_;
    Bins bins_;
};

}  // namespace epitome::detail

/// A stable sort by short keys that are spread evenly. Unlike `sort_by_key`, it has no branch that
/// depends on them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "core/large_vector.hpp"

namespace epitome::detail {

/// Deals the items by one digit of `key_of(item)` after another, the lowest first. No key may have
/// more than so many `bits`. `room` is scratch space.
template <class Item, class KeyOf>
void sort_by_digits(LargeVector<Item>& items, LargeVector<Item>& room, int bits,
                    KeyOf const& key_of) {
    constexpr int most_bits = 11;
    int const passes = (bits + most_bits - 1) / most_bits;
    int const width = passes == 0 ? 0 : (bits + passes - 1) / passes;
    std::uint64_t const mask = (std::uint64_t{1} << width) - 1;
    room.resize(items.size());
    std::array<std::uint32_t, 1 << most_bits> places;
    for (int shift = 0; shift < bits; shift += width) {
        std::fill_n(places.begin(), mask + 1, 0);
        for (Item const& item : items) {
            ++places[key_of(item) >> shift & mask];
        }
        std::exclusive_scan(places.begin(), places.begin() + mask + 1, places.begin(), 0U);
        Item* const dealt = room.data();
        for (Item const item : items) {
            dealt[places[key_of(item) >> shift & mask]++] = item;
        }
        items.swap(room);
    }
}

}  // namespace epitome::detail

/// A stable sort by keys of 64 bits, several times as fast as one that compares.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace epitome::detail {

struct Keyed {
    std::uint64_t key;
    std::uint64_t value;
};

/// Deals the items into buckets by the leading bits in which their keys differ, and so again each
/// large bucket. `room` is scratch space, at least as long as `items`.
void sort_by_key(std::span<Keyed> items, std::span<Keyed> room);

/// A key in the order of the numbers, none of which may be NaN.
[[nodiscard]] inline std::uint64_t key_of_number(double number) {
    auto const bits = std::bit_cast<std::uint64_t>(number + 0.0);  // The sum makes 0 of -0.
    return (bits >> 63) != 0 ? ~bits : bits | std::uint64_t{1} << 63;
}

/// A key in the order of two numbers that are not negative, the first before the second.
[[nodiscard]] inline std::uint64_t key_of_pair(std::int32_t first, std::int32_t second) {
    return static_cast<std::uint64_t>(first) << 32 | static_cast<std::uint32_t>(second);
}

/// Calls `visit` with each run of equal keys in sorted `items`. It may change the run's keys.
template <class Visit>
void for_each_run(std::span<Keyed> items, Visit const& visit) {
    for (std::size_t first = 0, last = 0; first < items.size(); first = last) {
        while (last < items.size() && items[last].key == items[first].key) {
            ++last;
        }
        visit(items.subspan(first, last - first));
    }
}

}  // namespace epitome::detail

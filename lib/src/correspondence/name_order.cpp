#include "correspondence/name_order.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>

#include "core/large_vector.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t bytes_in_key = 7;

struct KeyedName {
    std::uint64_t key;
    Element index;
};

/// The first bytes, then how many there are, so that a name comes before those that it begins.
std::uint64_t key_of_name(std::string_view rest) {
    std::uint64_t key = std::min(rest.size(), bytes_in_key);
    for (std::size_t i = 0; i < std::min(rest.size(), bytes_in_key); ++i) {
        key |= std::uint64_t{static_cast<unsigned char>(rest[i])} << (8 * (bytes_in_key - i));
    }
    return key;
}

/// A radix sort over the bytes in which the keys differ. `room` is as long as `keyed`.
void sort_by_key(std::span<KeyedName> keyed, std::span<KeyedName> room) {
    constexpr std::size_t fewest_for_radix = 256;
    if (keyed.size() < fewest_for_radix) {
        std::ranges::sort(keyed, {}, &KeyedName::key);
        return;
    }
    std::uint64_t differing = 0;
    for (auto const& each : keyed) {
        differing |= each.key ^ keyed.front().key;
    }
    auto from = keyed;
    for (int shift = 0; shift < 64; shift += 8) {
        if ((differing >> shift & 0xFF) == 0) {
            continue;
        }
        std::array<std::size_t, 256> places{};
        for (auto const& each : from) {
            ++places[each.key >> shift & 0xFF];
        }
        std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
        for (auto const& each : from) {
            room[places[each.key >> shift & 0xFF]++] = each;
        }
        std::swap(from, room);
    }
    if (from.data() != keyed.data()) {
        std::ranges::copy(from, keyed.begin());
    }
}

/// Names that agree in their first `depth` bytes.
struct TiedNames {
    std::span<KeyedName> keyed;
    std::size_t depth;

    void skip_shared_bytes(std::span<std::string_view const> names) {
        auto shared = names[keyed.front().index].substr(depth);
        for (std::size_t i = 1; i < keyed.size() && !shared.empty(); ++i) {
            if (auto const rest = names[keyed[i].index].substr(depth); !rest.starts_with(shared)) {
                shared = {shared.begin(), std::ranges::mismatch(shared, rest).in1};
            }
        }
        depth += shared.size();
    }
};

}  // namespace

std::vector<Element> order_by_bytes(std::span<std::string_view const> names) {
    LargeVector<KeyedName> all(names.size());
    LargeVector<KeyedName> room(names.size());
    for (Element i = 0; i < std::ssize(names); ++i) {
        all[i].index = i;
    }
    std::vector<TiedNames> open(names.empty() ? 0 : 1, {all, 0});
    while (!open.empty()) {
        auto tied = open.back();
        open.pop_back();
        tied.skip_shared_bytes(names);
        auto const [keyed, depth] = tied;
        for (auto& each : keyed) {
            each.key = key_of_name(names[each.index].substr(depth));
        }
        sort_by_key(keyed, std::span(room).first(keyed.size()));
        for (std::size_t first = 0, last = 0; first < keyed.size(); first = last) {
            while (last < keyed.size() && keyed[last].key == keyed[first].key) {
                ++last;
            }
            if (last - first > 1 && (keyed[first].key & 0xFF) == bytes_in_key) {
                open.push_back({keyed.subspan(first, last - first), depth + bytes_in_key});
            }
        }
    }
    std::vector<Element> order(names.size());
    std::ranges::transform(all, order.begin(), &KeyedName::index);
    return order;
}

}  // namespace epitome::detail

#include "core/key_sort.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace epitome::detail {
namespace {

constexpr std::size_t most_keys_inserted = 16;

void sort_by_insertion(std::span<Keyed> items) {
    for (std::size_t i = 1; i < items.size(); ++i) {
        if (Keyed const item = items[i]; items[i - 1].key > item.key) {
            auto place = i;
            for (; place > 0 && items[place - 1].key > item.key; --place) {
                items[place] = items[place - 1];
            }
            items[place] = item;
        }
    }
}

}  // namespace

void sort_by_key(std::span<Keyed> items, std::span<Keyed> room) {
    if (items.size() <= most_keys_inserted) {
        sort_by_insertion(items);
        return;
    }
    if (std::ranges::is_sorted(items, {}, &Keyed::key)) {
        return;
    }
    auto least = items.front().key;
    auto greatest = least;
    for (auto const& item : items) {
        least = std::min(least, item.key);
        greatest = std::max(greatest, item.key);
    }
    constexpr int most_bits = 11;
    int const bits = std::min<int>(most_bits, std::bit_width(items.size()) + 1);
    int const shift = std::max(0, static_cast<int>(std::bit_width(greatest - least)) - bits);
    std::array<std::size_t, std::size_t{1} << most_bits> all_places;
    auto const places = std::span(all_places).first(((greatest - least) >> shift) + 1);
    std::ranges::fill(places, 0);
    for (auto const& item : items) {
        ++places[(item.key - least) >> shift];
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (auto const& item : items) {
        room[places[(item.key - least) >> shift]++] = item;
    }
    std::ranges::copy(room.first(items.size()), items.begin());
    // Small buckets that follow one another are sorted in one go.
    std::size_t sorted = 0;
    for (std::size_t first = 0; std::size_t const last : places) {
        if (last - first > most_keys_inserted) {
            sort_by_insertion(items.subspan(sorted, first - sorted));
            sort_by_key(items.subspan(first, last - first), room);
            sorted = last;
        }
        first = last;
    }
    sort_by_insertion(items.subspan(sorted));
}

}  // namespace epitome::detail

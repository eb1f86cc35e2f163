#include "core/key_index.hpp"

#include <algorithm>
#include <cmath>

#include "core/key_sort.hpp"

namespace epitome::detail {
namespace {

template <class Value>
RankedValues ranks_in(std::span<Value const> values) {
    KeyIndex index;
    std::vector<double> seen;
    RankedValues ranked{.ranks = std::vector<std::int32_t>(values.size())};
    for (std::size_t i = 0; i < values.size(); ++i) {
        double const value = values[i];
        ranked.ranks[i] = index.number_of(std::isnan(value) ? 0 : key_of_number(value));
        if (seen.size() < index.keys().size()) {
            seen.push_back(value);
        }
    }
    std::vector<Keyed> sorted(seen.size());
    for (std::size_t number = 0; number < seen.size(); ++number) {
        sorted[number] = {index.keys()[number], number};
    }
    auto room = sorted;
    sort_by_key(sorted, room);
    std::vector<std::int32_t> rank_of(seen.size());
    for (auto const [key, number] : sorted) {
        rank_of[number] = static_cast<std::int32_t>(ranked.distinct.size());
        ranked.distinct.push_back(seen[number]);
    }
    for (auto& rank : ranked.ranks) {
        rank = rank_of[rank];
    }
    return ranked;
}

}  // namespace

std::int32_t KeyIndex::add(std::uint64_t key) {
    keys_.push_back(key);
    bool const is_full = 2 * keys_.size() > slots_.size();
    if (is_full) {
        slots_.assign(std::size_t{1} << (bits_ += 2), vacant);
    }
    for (auto number = is_full ? 0 : keys_.size() - 1; number < keys_.size(); ++number) {
        slots_[place_of(keys_[number])] = static_cast<std::int32_t>(number);
    }
    return static_cast<std::int32_t>(keys_.size() - 1);
}

std::vector<std::int32_t> codes_by_appearance(std::span<std::uint64_t const> keys) {
    KeyIndex index;
    std::vector<std::int32_t> codes(keys.size());
    std::ranges::transform(keys, codes.begin(), [&](auto key) { return index.number_of(key); });
    return codes;
}

RankedValues rank_values(std::span<double const> values) {
    return ranks_in(values);
}

std::vector<std::int32_t> dense_codes(std::span<std::int32_t const> codes) {
    // Codes that already number the rows' values need no table, which is slow if they are many.
    auto const [least, most] = std::ranges::minmax(codes);
    if (least == 0 && most < std::ssize(codes)) {
        std::vector<char> is_used(most + 1);
        std::ranges::for_each(codes, [&](auto code) { is_used[code] = 1; });
        if (std::ranges::count(is_used, 0) == 0) {
            return {codes.begin(), codes.end()};
        }
    }
    return ranks_in(codes).ranks;
}

}  // namespace epitome::detail

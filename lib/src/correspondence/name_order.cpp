#include "correspondence/name_order.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "core/key_sort.hpp"
#include "core/large_vector.hpp"
#include "core/name_hash.hpp"

namespace epitome::detail {

std::string_view stem_of(std::span<std::string_view const> names) {
    auto stem = names.empty() ? "" : names.front();
    for (std::size_t i = 1; i < names.size() && !stem.empty(); ++i) {
        if (!starts_with(names[i], stem)) {
            stem = {stem.begin(), std::ranges::mismatch(stem, names[i]).in1};
        }
    }
    return stem;
}

std::vector<Element> order_by_bytes(std::span<std::string_view const> names, std::size_t depth) {
    // The digit 0 stands for a name's end, so that it comes before those that it begins.
    std::array<std::uint32_t, 256> digits = {};
    LargeVector<Keyed> all(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        all[i].value = i;
        for (unsigned char const byte : names[i].substr(depth)) {
            digits[byte] = 1;
        }
    }
    std::partial_sum(digits.begin(), digits.end(), digits.begin());
    std::uint64_t const base = digits.back() + 2;
    std::vector<std::uint64_t> worths = {1};  // Of a key's digits, the first one first.
    while (worths.front() <= std::numeric_limits<std::uint64_t>::max() / base / base) {
        worths.insert(worths.begin(), worths.front() * base);
    }

    LargeVector<Keyed> room(names.size());
    std::vector<std::pair<std::span<Keyed>, std::size_t>> open = {{all, depth}};
    while (!open.empty()) {
        auto const [tied, agreed] = open.back();
        open.pop_back();
        for (auto& each : tied) {
            auto const part = names[each.value].substr(agreed, worths.size());
            each.key = std::inner_product(
                part.begin(), part.end(), worths.begin(), std::uint64_t{0}, std::plus(),
                [&](unsigned char byte, std::uint64_t worth) { return digits[byte] * worth; });
        }
        sort_by_key(tied, room);
        for_each_run(tied, [&, next = agreed + worths.size()](std::span<Keyed> run) {
            if (run.size() > 1 && run.front().key % base != 0) {
                open.emplace_back(run, next);
            }
        });
    }
    std::vector<Element> order(names.size());
    std::ranges::transform(all, order.begin(),
                           [](Keyed each) { return static_cast<Element>(each.value); });
    return order;
}

}  // namespace epitome::detail

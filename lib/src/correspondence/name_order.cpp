#include "correspondence/name_order.hpp"

#include <algorithm>
#include <cstdint>

#include "core/key_sort.hpp"
#include "core/large_vector.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t bytes_in_key = 7;

/// The first bytes, then how many there are, so that a name comes before those that it begins.
std::uint64_t key_of_name(std::string_view rest) {
    std::uint64_t key = std::min(rest.size(), bytes_in_key);
    for (std::size_t i = 0; i < std::min(rest.size(), bytes_in_key); ++i) {
        key |= std::uint64_t{static_cast<unsigned char>(rest[i])} << (8 * (bytes_in_key - i));
    }
    return key;
}

/// Names that agree in their first `depth` bytes.
struct TiedNames {
    std::span<Keyed> keyed;
    std::size_t depth;

    void skip_shared_bytes(std::span<std::string_view const> names) {
        auto shared = names[keyed.front().value].substr(depth);
        for (std::size_t i = 1; i < keyed.size() && !shared.empty(); ++i) {
            if (auto const rest = names[keyed[i].value].substr(depth); !rest.starts_with(shared)) {
                shared = {shared.begin(), std::ranges::mismatch(shared, rest).in1};
            }
        }
        depth += shared.size();
    }
};

}  // namespace

std::vector<Element> order_by_bytes(std::span<std::string_view const> names) {
    LargeVector<Keyed> all(names.size());
    LargeVector<Keyed> room(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        all[i].value = i;
    }
    std::vector<TiedNames> open(names.empty() ? 0 : 1, {all, 0});
    while (!open.empty()) {
        auto tied = open.back();
        open.pop_back();
        tied.skip_shared_bytes(names);
        auto const [keyed, depth] = tied;
        for (auto& each : keyed) {
            each.key = key_of_name(names[each.value].substr(depth));
        }
        sort_by_key(keyed, room);
        for_each_run(keyed, [&](std::span<Keyed> run) {
            if (run.size() > 1 && (run.front().key & 0xFF) == bytes_in_key) {
                open.push_back({run, tied.depth + bytes_in_key});
            }
        });
    }
    std::vector<Element> order(names.size());
    std::ranges::transform(all, order.begin(),
                           [](Keyed each) { return static_cast<Element>(each.value); });
    return order;
}

}  // namespace epitome::detail

#include "split/constraints/deal.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace epitome::detail {
namespace {

/// Parts of equal quota take turns, so only the next of them competes for a place. That keeps the
/// deal linear however many folds there are.
struct EqualParts {
    std::span<Quota const> quotas;
    std::size_t next = 0;
    std::int64_t arrears = 0;  ///< How far the next part is behind, times the number of places.
};

std::vector<EqualParts> group_equal_parts(std::span<Quota const> sorted) {
    std::vector<EqualParts> sets;
    for (auto first = sorted.begin(); first != sorted.end();) {
        auto const last = std::find_if(first, sorted.end(),
                                       [&](Quota quota) { return quota.rows != first->rows; });
        sets.push_back({{first, last}});
        first = last;
    }
    return sets;
}

}  // namespace

Labels spread_evenly(std::span<Quota const> quotas) {
    std::vector<Quota> sorted(quotas.begin(), quotas.end());
    std::ranges::stable_sort(sorted, std::greater(), &Quota::rows);
    auto sets = group_equal_parts(sorted);
    std::size_t places = 0;
    for (Quota const quota : quotas) {
        places += quota.rows;
    }
    Labels sequence(places);
    for (Part& place : sequence) {
        for (EqualParts& set : sets) {
            set.arrears += static_cast<std::int64_t>(set.quotas.front().rows);
        }
        EqualParts& behind = *std::ranges::max_element(sets, {}, &EqualParts::arrears);
        place = behind.quotas[behind.next].part;
        if (++behind.next == behind.quotas.size()) {
            behind.next = 0;
            behind.arrears -= static_cast<std::int64_t>(places);
        }
    }
    return sequence;
}

Labels spread_evenly(std::span<std::size_t const> sizes) {
    std::vector<Quota> quotas;
    quotas.reserve(sizes.size());
    for (std::size_t const size : sizes) {
        quotas.push_back({static_cast<Part>(quotas.size()), size});
    }
    return spread_evenly(quotas);
}

}  // namespace epitome::detail

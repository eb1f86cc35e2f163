#include "split/deal.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace epitome::detail {
namespace {

/// Parts of equal quota take turns, so only the next of them competes for a place. That keeps the
/// deal linear however many folds there are.
struct Rota {
    std::span<Quota const> quotas;
    std::size_t next = 0;
    std::int64_t arrears = 0;  ///< How far the next part is behind, times the number of places.
};

std::vector<Rota> rotas_of(std::span<Quota const> sorted) {
    std::vector<Rota> rotas;
    for (auto first = sorted.begin(); first != sorted.end();) {
        auto const last = std::find_if(first, sorted.end(),
                                       [&](Quota quota) { return quota.rows != first->rows; });
        rotas.push_back({{first, last}});
        first = last;
    }
    return rotas;
}

}  // namespace

Labels spread_evenly(std::span<Quota const> quotas) {
    std::vector<Quota> sorted(quotas.begin(), quotas.end());
    std::ranges::stable_sort(sorted, std::greater(), &Quota::rows);
    auto rotas = rotas_of(sorted);
    std::size_t places = 0;
    for (Quota const quota : quotas) {
        places += quota.rows;
    }
    Labels sequence(places);
    for (Part& place : sequence) {
        for (Rota& rota : rotas) {
            rota.arrears += static_cast<std::int64_t>(rota.quotas.front().rows);
        }
        Rota& behind = *std::ranges::max_element(rotas, {}, &Rota::arrears);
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

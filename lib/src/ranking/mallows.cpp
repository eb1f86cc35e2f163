#include "epitome/ranking/mallows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/random.hpp"

namespace epitome {
namespace {

/// Each item of the truth in turn overtakes j of those before it, with a chance in proportion to
/// the j-th power of the dispersion. Entry j of `sums` is the sum of the powers up to the j-th.
std::vector<Element> draw_order(std::vector<Element> const& truth, std::vector<double> const& sums,
                                Random& random) {
    std::vector<Element> order;
    order.reserve(truth.size());
    for (std::size_t i = 0; i < truth.size(); ++i) {
        auto const overtaken =
            std::upper_bound(sums.begin(), sums.begin() + i, random.uniform() * sums[i]) -
            sums.begin();
        order.insert(order.end() - overtaken, truth[i]);
    }
    return order;
}

Ranking as_reported(std::vector<Element> const& order, MallowsOptions const& options,
                    Random& random) {
    auto const missing = std::llround(options.missing_share * static_cast<double>(order.size()));
    std::vector<char> is_missing(order.size());
    std::fill_n(is_missing.begin(), missing, 1);
    random.shuffle(is_missing);
    std::size_t room = options.top > 0 ? options.top : order.size();
    std::vector<std::vector<Element>> groups;
    for (std::size_t i = 0; i < order.size() && room > 0; ++i) {
        if (is_missing[i] == 0) {
            if (groups.empty() || random.uniform() >= options.tie_share) {
                groups.emplace_back();
            }
            groups.back().push_back(order[i]);
            --room;
        }
    }
    return Ranking::from_groups(groups);
}

}  // namespace

MallowsRankings mallows_rankings(std::size_t n, std::size_t m, std::uint64_t seed,
                                 MallowsOptions const& options) {
    for (auto const& [name, value] : {std::pair("the dispersion", options.dispersion),
                                      std::pair("the missing share", options.missing_share),
                                      std::pair("the share of ties", options.tie_share)}) {
        if (!(value >= 0 && value <= 1)) {
            throw InputError(fmt::format("{} must be from 0 to 1, not {}", name, value));
        }
    }
    constexpr std::size_t most_items = std::numeric_limits<Element>::max();
    if (n > most_items || m > CorrespondenceSet::max_total_weight) {
        throw InputError(fmt::format("n must be at most {}, and m at most {}", most_items,
                                     CorrespondenceSet::max_total_weight));
    }
    std::vector<Element> truth(n);
    std::iota(truth.begin(), truth.end(), 0);
    Random(derive_key(seed, "truth")).shuffle(truth);
    std::vector<double> sums(n, 1);
    for (std::size_t j = 1; j < n; ++j) {
        sums[j] = 1 + options.dispersion * sums[j - 1];
    }
    std::vector<Ranking> rankings(m);
    for (std::size_t k = 0; k < m; ++k) {
        Random random(derive_key(seed, k));
        rankings[k] = as_reported(draw_order(truth, sums, random), options, random);
    }
    return {{std::move(rankings), n}, Ranking::from_order(truth)};
}

}  // namespace epitome

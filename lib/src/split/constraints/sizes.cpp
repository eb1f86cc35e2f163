#include "split/constraints/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "epitome/core/random.hpp"
#include "epitome/split/split.hpp"

namespace epitome {

std::vector<std::size_t> detail::apportion(std::size_t rows, std::span<double const> shares) {
    double const largest = std::ranges::max(shares);
    double total = 0;
    for (double const share : shares) {
        total += share / largest;
    }
    // Rounding the remainders makes 0.7,0.15,0.15 tie wherever 70,15,15 does.
    constexpr double grain = 1e-6;
    std::vector<std::size_t> sizes;
    std::vector<double> remainders;
    std::size_t left = rows;
    for (double const share : shares) {
        double const exact = share / largest / total * static_cast<double>(rows);
        sizes.push_back(std::min(left, static_cast<std::size_t>(exact)));
        remainders.push_back(std::round((exact - std::floor(exact)) / grain));
        left -= sizes.back();
    }
    std::vector<std::size_t> parts(shares.size());
    std::iota(parts.begin(), parts.end(), 0);
    std::ranges::stable_sort(parts, std::greater(), [&](auto part) { return remainders[part]; });
    for (std::size_t i = 0; i < left; ++i) {
        ++sizes[parts[i % parts.size()]];
    }
    return sizes;
}

std::vector<std::size_t> detail::round_systematically(std::size_t count,
                                                      std::span<std::size_t const> sizes,
                                                      Random& random) {
    std::size_t const total = std::reduce(sizes.begin(), sizes.end());
    std::size_t carried = random.below(total);
    std::vector<std::size_t> counts;
    for (std::size_t const size : sizes) {
        carried += size * count;
        counts.push_back(carried / total);
        carried %= total;
    }
    return counts;
}

std::vector<std::size_t> detail::apportion_by_lot(std::size_t rows, std::span<double const> shares,
                                                  std::uint64_t seed) {
    constexpr double rounding = 1e-6;
    Random random(derive_key(seed, "sizes"));
    std::vector<std::size_t> parts(shares.size());
    std::iota(parts.begin(), parts.end(), 0);
    random.shuffle(parts);
    double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
    double reached = std::clamp(random.uniform(), rounding, 1 - rounding);
    std::vector<std::size_t> sizes(shares.size());
    for (std::size_t const part : parts) {
        reached += shares[part] / total * static_cast<double>(rows);
        sizes[part] = static_cast<std::size_t>(reached);
        reached -= std::floor(reached);
    }
    return sizes;
}

std::vector<std::size_t> part_sizes(std::size_t rows, std::span<double const> shares) {
    if (shares.size() < 2) {
        throw InputError("a split needs at least two parts");
    }
    for (double const share : shares) {
        if (!std::isfinite(share) || share <= 0) {
            throw InputError(fmt::format("every share must be a positive number, not {}", share));
        }
    }
    if (shares.size() > rows) {
        throw InputError(fmt::format("more parts ({}) than rows ({})", shares.size(), rows));
    }
    auto sizes = detail::apportion(rows, shares);
    if (auto const empty = std::ranges::find(sizes, 0); empty != sizes.end()) {
        auto const part = empty - sizes.begin();
        throw InputError(fmt::format(
            "part {} would have no rows: its share of {} is too small for a table of {} rows", part,
            shares[part], rows));
    }
    return sizes;
}

}  // namespace epitome

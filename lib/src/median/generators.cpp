#include "epitome/median/generators.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/random.hpp"

namespace epitome {
namespace {

Matrix<Element> room_for(std::size_t n, std::size_t m) {
    constexpr std::size_t limit = std::numeric_limits<Element>::max();
    if (n > limit || m > CorrespondenceSet::max_total_weight) {
        throw InputError(fmt::format("n must be at most {}, and m at most {}", limit,
                                     CorrespondenceSet::max_total_weight));
    }
    return {m, n};
}

void fill_with_permutation(std::span<Element> images, Random random) {
    std::iota(images.begin(), images.end(), 0);
    random.shuffle(images);
}

/// Moves a random `share` of `positions` to the front, in random order, and returns them.
std::span<Element const> draw(std::span<Element> positions, double share, Random& random) {
    auto const count =
        static_cast<std::size_t>(std::llround(share * static_cast<double>(positions.size())));
    for (std::size_t i = 0; i < count; ++i) {
        std::swap(positions[i], positions[i + random.below(positions.size() - i)]);
    }
    return positions.first(count);
}

void check_share(char const* name, double share) {
    if (!(share >= 0 && share <= 1)) {
        throw InputError(fmt::format("{} must be from 0 to 1, not {}", name, share));
    }
}

}  // namespace

CorrespondenceSet uniform_correspondences(std::size_t n, std::size_t m, std::uint64_t seed) {
    Matrix<Element> images = room_for(n, m);
    for (std::size_t k = 0; k < m; ++k) {
        fill_with_permutation(images.row(k), Random(derive_key(seed, k)));
    }
    return {std::move(images), n};
}

NoisyCorrespondences noisy_correspondences(std::size_t n, std::size_t m, std::uint64_t seed,
                                           NoiseOptions const& options) {
    check_share("noise", options.noise);
    check_share("the unmatched share", options.unmatched_share);
    Matrix<Element> images = room_for(n, m);
    Correspondence truth(n);
    fill_with_permutation(truth, Random(derive_key(seed, "truth")));
    std::vector<Element> positions(n);
    for (std::size_t k = 0; k < m; ++k) {
        Random random(derive_key(seed, k));
        auto const copy = images.row(k);
        std::ranges::copy(truth, copy.begin());
        std::iota(positions.begin(), positions.end(), 0);
        auto const shuffled = draw(positions, options.noise, random);
        for (std::size_t size = shuffled.size(); size > 1; --size) {
            std::swap(copy[shuffled[size - 1]], copy[shuffled[random.below(size)]]);
        }
        for (Element const source : draw(positions, options.unmatched_share, random)) {
            copy[source] = unmatched;
        }
    }
    return {{std::move(images), n}, std::move(truth)};
}

}  // namespace epitome

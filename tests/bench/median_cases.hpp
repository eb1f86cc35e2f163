/// The instances that the median benchmark and its peer share.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/median/generators.hpp"

namespace epitome::bench {

/// The instance that the four arguments N M NOISE MAX_WEIGHT name. A noise of 1 is `uniform`, and
/// the weights are drawn from 1 to MAX_WEIGHT.
inline CorrespondenceSet median_case(std::span<char* const> arguments) {
    constexpr std::uint64_t seed = 1;
    std::size_t const n = std::stoul(arguments[0]);
    std::size_t const m = std::stoul(arguments[1]);
    double const noise = std::stod(arguments[2]);
    std::uint64_t const max_weight = std::stoul(arguments[3]);
    CorrespondenceSet inputs = noise == 1 ? uniform_correspondences(n, m, seed)
                                          : noisy_correspondences(n, m, seed, {noise}).inputs;
    if (max_weight == 1) {
        return inputs;
    }
    Random random(seed);
    std::vector<Weight> weights(m);
    for (Weight& weight : weights) {
        weight = 1 + static_cast<Weight>(random.below(max_weight));
    }
    auto const images = inputs.images().values();
    return {{{images.begin(), images.end()}, m, n}, n, std::move(weights)};
}

}  // namespace epitome::bench

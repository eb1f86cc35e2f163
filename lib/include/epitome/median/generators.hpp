/// Random sets of m correspondences on n elements. Input k depends on the seed and k, not on m.
#pragma once

#include <cstddef>
#include <cstdint>

#include "epitome/median/correspondence.hpp"

namespace epitome {

/// Independent, uniformly random permutations: the paper's instances.
[[nodiscard]] CorrespondenceSet uniform_correspondences(std::size_t n, std::size_t m,
                                                        std::uint64_t seed);

struct NoiseOptions {
    double noise = 0.3;          ///< The share of each copy's sources whose images are shuffled.
    double unmatched_share = 0;  ///< The share of each copy's sources that then lose their image.
};

struct NoisyCorrespondences {
    CorrespondenceSet inputs;
    Correspondence truth;  ///< The permutation that the inputs are copies of.
};

/// Noisy copies of one random permutation. Throws InputError unless both shares are from 0 to 1.
[[nodiscard]] NoisyCorrespondences noisy_correspondences(std::size_t n, std::size_t m,
                                                         std::uint64_t seed,
                                                         NoiseOptions const& options = {});

}  // namespace epitome

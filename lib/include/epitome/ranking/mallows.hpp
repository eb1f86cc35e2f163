/// Random rankings from the model of Mallows (1957), by repeated insertion (Doignon, Pekeč and
/// Regenwetter, 2004). Input k depends on the seed and k, not on the number of inputs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "epitome/ranking/ranking.hpp"

namespace epitome {

struct MallowsOptions {
    /// A ranking's chance is in proportion to this number raised to its Kendall distance from the
    /// truth. So 0 gives the truth, and 1 a uniformly random order.
    double dispersion = 0.8;
    double missing_share = 0;  ///< The share of the items, drawn at random, that a voter never saw.
    std::size_t top = 0;       ///< A voter lists only so many of the rest; 0 means all.
    double tie_share = 0;      ///< The chance that an item is tied with the one before it.
};

struct MallowsRankings {
    RankingSet inputs;
    Ranking truth;  ///< The random order at the centre of the model.
};

/// `m` rankings of `n` items. Throws InputError unless the dispersion and the shares are from 0
/// to 1.
[[nodiscard]] MallowsRankings mallows_rankings(std::size_t n, std::size_t m, std::uint64_t seed,
                                               MallowsOptions const& options = {});

}  // namespace epitome

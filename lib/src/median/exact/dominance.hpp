/// Settles the pairs that need no search.
///
/// A pair is dominant if it gains at least as much as its source's next best pair and its target's
/// next best pair together. Its gain can then be split into two duals that cover every other pair
/// at either end, so some optimum has it, and the rest can be solved and proved without those ends.
#pragma once

#include "core/large_vector.hpp"
#include "epitome/median/minimisation.hpp"
#include "median/exact/ballots.hpp"
#include "median/exact/gain_rule.hpp"

namespace epitome::detail {

struct Reduction {
    ExactMedian settled;           ///< The dominant pairs and their duals.
    LargeVector<Element> sources;  ///< Those left that have a pair of positive gain, rising.
    LargeVector<Element> targets;  ///< Those left, rising.
    Gain max_gain = 0;             ///< No pair of the sources left gains more.
};

[[nodiscard]] Reduction settle_dominant_pairs(Ballots const& ballots, GainRule const& rule,
                                              Execution const& execution);

}  // namespace epitome::detail

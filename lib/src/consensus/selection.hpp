/// The set of pairs of the greatest expected F1.
///
/// A set whose probabilities sum to s is given the F1 2s / (its size + the sum of all
/// probabilities). If the best F1 is f, the best set is the one with the greatest sum of
/// probability − f/2, so choosing the set and raising f in turn ends at the optimum after a few
/// rounds (Dinkelbach, 1967). One-to-one, each round is a matching of the greatest gain, which is
/// exact for probabilities rounded to six decimals.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "consensus/candidates.hpp"

namespace epitome::detail {

/// Of `pairs` pairs, whose probabilities sum to `hits`, while all probabilities sum to
/// `true_pairs`.
[[nodiscard]] ExpectedAccuracy expected_accuracy(std::size_t pairs, double hits, double true_pairs);

/// The pairs without a `yes` that share an element with a pair that has one. Throws InputError if
/// two pairs with a `yes` share one, as no one-to-one set holds both.
[[nodiscard]] std::vector<bool> rivals_of_confirmed(Candidates const& candidates);

struct KeptPairs {
    std::vector<std::uint8_t> kept;
    ExpectedAccuracy accuracy;
};

/// It holds every pair with a `yes`. `true_pairs` is the sum of the probabilities.
[[nodiscard]] KeptPairs select_pairs(Candidates const& candidates,
                                     std::span<double const> probabilities, double true_pairs,
                                     bool one_to_one, Execution const& execution);

}  // namespace epitome::detail

#pragma once

#include "epitome/median/minimisation.hpp"
#include "median/exact/gain_rule.hpp"

namespace epitome::detail {

/// Throws InputError above `max_dense_pairs`.
void check_dense_size(CorrespondenceSet const& inputs);

/// A matching of the greatest gain and its certificate, by one dense assignment. It holds only
/// pairs of positive gain, and its `sod` is not set.
[[nodiscard]] ExactMedian dense_matching(CorrespondenceSet const& inputs, GainRule const& rule,
                                         AssignmentOptions const& options);

}  // namespace epitome::detail

#pragma once

#include "epitome/median/minimisation.hpp"
#include "median/exact/gain_rule.hpp"

namespace epitome::detail {

/// A matching of the greatest gain and its certificate, on the voted pairs: dominant pairs first,
/// then an auction among the rest. It holds only pairs of positive gain, and its `sod` is not set.
[[nodiscard]] ExactMedian sparse_matching(CorrespondenceSet const& inputs, GainRule const& rule,
                                          Execution const& execution);

}  // namespace epitome::detail

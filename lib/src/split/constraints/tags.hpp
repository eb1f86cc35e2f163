/// Yes-or-no tags, of which a row may have several, as in multi-label classification.
#pragma once

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// Swaps free units of one kind, so that sizes and strata stay as they are, until each part has its
/// share of each tag's rows, rounded up or down. The problem is NP-hard, so the work is bounded,
/// and a warning is added if a tag is still more than one row off.
void spread_tags(Problem const& problem, Split& split);

}  // namespace epitome::detail

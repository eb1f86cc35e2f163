/// Inputs made into possible medians, of which the best is the set median.
#pragma once

#include "epitome/ranking/ranking.hpp"

namespace epitome::detail {

/// Each item's position once the items that `input` leaves out follow its others. They keep the
/// order of `guide`, a permutation, which also breaks the input's ties unless those are kept.
[[nodiscard]] Correspondence completed(Ranking const& input, CorrespondenceView guide,
                                       bool keeps_ties);

}  // namespace epitome::detail

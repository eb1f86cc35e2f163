/// Kendall's distance between rankings, and its weighted mean. Both take O(N log N).
#pragma once

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// The number of pairs of items that the rankings put in different orders.
[[nodiscard]] Weight kendall_distance(CorrespondenceView a, CorrespondenceView b);

/// The ranking that is `steps` from a on a shortest way to b, which must be at least that far.
[[nodiscard]] Correspondence kendall_mean(CorrespondenceView a, CorrespondenceView b, Weight steps);

}  // namespace epitome::detail

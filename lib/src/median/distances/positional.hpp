/// Quick consensus rankings from each item's positions alone. Tied items go by their numbers.
///
/// A ranking maps each item to its position; its inverse, an order, lists the items best first.
#pragma once

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// The items by their mean position.
[[nodiscard]] Correspondence borda_ranking(CorrespondenceSet const& rankings);

/// The items by their median position, which a few wild inputs do not move.
[[nodiscard]] Correspondence median_position_ranking(CorrespondenceSet const& rankings);

}  // namespace epitome::detail

/// A ranking maps each item to its position; its inverse, an order, lists the items best first.
#pragma once

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// The items by their mean position, and tied ones by their numbers.
[[nodiscard]] Correspondence borda_ranking(CorrespondenceSet const& rankings);

}  // namespace epitome::detail

/// The cheapest order without ties, by dynamic programming over the subsets of the items. Time is
/// O(2ᴺ N) and memory O(2ᴺ).
///
/// Of several optima it returns the one whose last item has the highest number, and so on upwards.
#pragma once

#include <cstddef>
#include <vector>

#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

inline constexpr std::size_t most_subset_items = 20;

struct SubsetOrder {
    WeakOrder order;
    std::vector<bool> certain;  ///< Per item, whether all optima give it the same position.
};

[[nodiscard]] SubsetOrder order_by_subsets(PairVotes const& votes);

}  // namespace epitome::detail

/// Kemeny's ranking, the exact median under Kendall's distance, by dynamic programming over the
/// subsets of the items. Time is O(2ᴺ N) and memory O(2ᴺ).
///
/// Of several optima it returns the one whose last item has the highest number, and so on upwards.
#pragma once

#include <cstddef>

#include "epitome/core/execution.hpp"
#include "epitome/median/median.hpp"
#include "median/rankings/preferences.hpp"

namespace epitome::detail {

inline constexpr std::size_t most_kemeny_items = 20;

/// As `Objective::exact_median`. An item is certain if all optima give it the same position.
[[nodiscard]] MedianResult kemeny_ranking(Preferences const& preferences,
                                          Execution const& execution);

}  // namespace epitome::detail

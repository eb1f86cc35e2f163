/// The work under Kendall's distance that keeps no table of all pairs, and so takes any length.
#pragma once

#include <vector>

#include "core/budget.hpp"
#include "epitome/core/random.hpp"
#include "ranking/margins.hpp"

namespace epitome::detail {

/// Per input, how much the SOD of its completion by `guide` (groups.hpp) exceeds the guide's.
/// It goes through the votes on all pairs once, however many inputs there are.
[[nodiscard]] std::vector<double> excesses_of_completions(MarginCounter const& counter,
                                                          CorrespondenceView guide, bool keeps_ties,
                                                          Execution const& execution);

/// Descends in overlapping stretches of the order, each with a table of its own pairs.
void improve_by_stretches(MarginCounter const& counter, bool may_tie, WeakOrder& order,
                          Random& random, Budget& budget);

/// A lower bound on the SOD: the least that each pair can cost alone. It covers the pairs of as
/// many items as the budget, or some ten seconds of counted work, allow.
[[nodiscard]] double minority_bound(MarginCounter const& counter, bool may_tie, Budget& budget);

}  // namespace epitome::detail

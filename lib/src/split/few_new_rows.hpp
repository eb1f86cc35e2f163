/// Extends a split by no more rows than it has parts, as when a trial enrols its patients singly.
///
/// Then the rounding of the sizes decides where the new rows go. Giving its ties to the earlier
/// part would deal the rows in turn, whatever they hold, so the other roundings are tried too.
#pragma once

#include "epitome/split/split.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

[[nodiscard]] bool has_few_new_rows(SplitOptions const& options);

/// Of some equally valid roundings of `task.sizes`, the split that misses the fewest constraints
/// and then, if `compares_evenness`, is the most even. The seed settles what is left.
[[nodiscard]] Split place_few_new_rows(SplitTask task, SplitOptions const& options,
                                       ConstrainedMethod method, bool compares_evenness);

}  // namespace epitome::detail

/// Lowers the parts' energy distances to the whole by moves and swaps that a design allows.
///
/// Unlike the search of `refined`, this one can ask of each change what it does to the sizes, the
/// strata and the sets to be kept apart. It anneals by threshold accepting (Dueck and Scheuer,
/// 1990), in blocks of near units, so its time is linear.
#pragma once

#include "split/methods/design/allocation.hpp"

namespace epitome::detail {

/// Raises none of the misses. On a small table some random units stay where they are, or nearly
/// every seed would end at the same best split.
void rebalance(Allocation& allocation);

/// Whether the units are few and large, so that hardly any split meets the sizes to the row.
[[nodiscard]] bool has_few_large_groups(Problem const& problem);

/// A label for each unit. For the sake of balance, a part may miss its size and its share of a
/// stratum by 3%, but its size by no more than a quarter of a mean group.
[[nodiscard]] Labels balance_large_groups(Problem const& problem);

}  // namespace epitome::detail

/// Moves units until the rows of each set are apart.
///
/// This is graph colouring with quotas, and NP-hard. The search is min-conflicts (Minton and
/// others, 1992): a unit that is in the way makes the best of a few random moves and swaps, also if
/// that gains nothing, and now and then if it loses.
#pragma once

#include "split/methods/design/allocation.hpp"

namespace epitome::detail {

/// Ends at the least misses that it has seen, so the sizes stay as good as they were. It gives up
/// after a stretch of work without progress, which grows no faster than the units.
void separate(Allocation& allocation);

}  // namespace epitome::detail

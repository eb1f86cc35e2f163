/// Extends a split by lot, as a trial must that enrols its patients singly or a few at a time.
#pragma once

#include "split/methods/design/allocation.hpp"

namespace epitome::detail {

/// Whether there are fixed rows, and no more new rows than parts.
[[nodiscard]] bool has_few_new_rows(SplitOptions const& options);

/// Draws the new rows' parts one after another, each within its stratum.
///
/// Between parts of unequal share, the draw is a brick tunnel (Kuznetsova and Tymofyeyev, 2011):
/// the counts stay at the shares rounded up or down, and every row has the shares as its chances.
/// Among parts of equal share, it is one of those with the fewest rows. `SplitOptions::slack` moves
/// both walls outwards, as in the big stick design (Soares and Wu, 1983). If `balances`, a biased
/// coin favours the part of equal share that leaves the means most even.
[[nodiscard]] Split enrol(Problem const& problem, ApartSets const& sets, bool balances);

/// The fixed rows and, if the new units are few, some of those, where a random split put them.
/// A search for the most even extension would otherwise end the same for every seed.
[[nodiscard]] Labels fixed_and_drawn(Problem const& problem);

}  // namespace epitome::detail

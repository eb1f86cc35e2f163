/// Even splits in which, over the seeds, each row is in each part with the part's share of the
/// rows.
///
/// `refined` gives a small part the typical rows, so that some rows never get into it. Here it only
/// fills equal slots, and a lottery gives those to the parts (slots.hpp). The rows that do not fit
/// into slots are drawn beforehand, also with exact chances (runs.hpp). Strata get random counts
/// with exact expectations (random_rounding.hpp). groups.hpp says what holds for groups.
///
/// With fixed rows and unequal shares, a free row's chances are the parts' shares of the places
/// left in its stratum. With fixed rows and equal shares, no part is small, and the free rows are
/// placed so as to make up for the fixed ones, as by `refined`.
///
/// Time and memory are linear. The labels depend on the seed and the rows' contents, and not on the
/// rows' order, the threads or the vector target.
#pragma once

#include "split/constraints/problem.hpp"

namespace epitome::detail {

[[nodiscard]] Split fair_split(Problem const& problem);

}  // namespace epitome::detail

/// Splits that minimise the worst part's energy distance to the whole, in linear time.
///
/// Cuts the table into cells of near rows. In each, deals the rows as HMP does and then anneals by
/// swaps, in the field of what the earlier cells left unbalanced. Memory is 12 bytes a row and the
/// distances of a few cells. The labels depend on the seed and the rows' contents, and not on the
/// rows' order, the threads or the vector target. docs/methods/split.md describes it.
#pragma once

#include "split/constraints/problem.hpp"

namespace epitome::detail {

[[nodiscard]] Labels refined_labels(Problem const& problem);

}  // namespace epitome::detail

/// How hard each row is to predict: its losses under a few quick models that did not see it.
///
/// The models are ridge regression, nearest neighbours, a single tree and a forest, each fitted to
/// blocks of bounded size. A long table's test error is near the truth anyway, so there only one
/// ridge regression is fitted, to a sample.
#pragma once

#include "split/constraints/problem.hpp"
#include "split/methods/holdout/outputs.hpp"

namespace epitome::detail {

/// A row for each of the table's. It has a few losses for each of the first three targets, to which
/// those of any further ones are added, and then the targets that are to be balanced themselves.
/// Nothing in it depends on the shuffle.
[[nodiscard]] Matrix<float> measure_difficulty(Problem const& problem, Outputs const& outputs);

}  // namespace epitome::detail

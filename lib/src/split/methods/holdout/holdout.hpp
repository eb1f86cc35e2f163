/// Test sets and folds that never flatter a model: a shuffle, repaired by a few swaps.
///
/// A test error is a mean of the rows' losses, and a row that is hard for one model is hard for
/// most. So the swaps balance the rows' difficulty (difficulty.hpp) and the targets or, without a
/// target, each column's mean and spread. An evener split would put each test row's neighbours into
/// training, and so make the model look better than it is.
///
/// Folds are not repaired. Cross-validation tests every row anyway, and balance would only empty
/// the spread between the folds of its meaning. They are stratified by a target of classes.
///
/// Each row has exactly its parts' shares as its chances; groups.hpp says what holds for groups.
/// With fixed rows, a free row's chances are the parts' shares of the places left in its stratum.
/// Time and memory are linear, and the labels do not depend on the threads or the vector target.
#pragma once

#include "split/methods/holdout/repair.hpp"

namespace epitome::detail {

[[nodiscard]] Split holdout_split(Problem const& problem);

/// What the swaps balance. It refers to the problem, and is nothing for folds.
[[nodiscard]] Balance balance_of(Problem const& problem);

}  // namespace epitome::detail

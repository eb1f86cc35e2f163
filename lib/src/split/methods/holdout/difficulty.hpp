/// How hard each row is to predict: its losses under a few quick models that did not see it.
///
/// The models are nearest neighbours, ridge regression, a single tree, a forest and, on small
/// tables, kernel ridge regression. Each is fitted to blocks of bounded size, so time is linear.
#pragma once

#include <span>

#include "split/constraints/problem.hpp"
#include "split/methods/holdout/outputs.hpp"

namespace epitome::detail {

/// A row for each of the table's, in columns of mean 0 and variance 1 or 0. There are a few columns
/// for each of the first three targets, to which the losses of any further ones are added.
/// `shuffled` lists all rows, and there is at least one output.
[[nodiscard]] Matrix<float> measure_difficulty(Problem const& problem, Outputs const& outputs,
                                               std::span<Row const> shuffled,
                                               Execution const& execution);

/// Adds `values` to `sums`. If there are more values than sums, several go to each, with signs
/// that are as good as random.
void fold_into(std::span<float> sums, std::span<float const> values);

}  // namespace epitome::detail

/// Splits for estimating a model's error, with the same exact chances as `fair`.
///
/// A test error is a mean of the rows' losses, and a row that is hard for one model is hard for
/// most. So the parts are balanced in the rows' difficulty (difficulty.hpp), in the targets, and in
/// each column's mean and spread. These are few numbers, which do not tell a row's neighbours from
/// other rows. An evener split would put each test row's neighbours into training, and so make the
/// model look better than it is.
///
/// runs.hpp makes the draw, and groups.hpp says what holds for groups. With fixed rows, a free
/// row's chances are the parts' shares of the places left in its stratum. Time and memory are
/// linear, and the labels do not depend on the threads or the vector target.
#pragma once

#include "split/constraints/problem.hpp"

namespace epitome::detail {

[[nodiscard]] Split holdout_split(Problem const& problem);

}  // namespace epitome::detail

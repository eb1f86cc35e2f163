/// The median of a `NumberedProblem`, in the user's own weights.
#pragma once

#include <string>

#include "epitome/jobs/numbered_problem.hpp"
#include "epitome/median/distance.hpp"
#include "epitome/median/median.hpp"
#include "epitome/ranking/ranking_median.hpp"

namespace epitome {

/// The options, with those of the problem's attributes and graphs that their distance takes.
[[nodiscard]] MedianOptions with_side_data(MedianOptions options, NumberedProblem const& problem);

/// `median`, with the problem's attributes or graphs where the distance takes them. Under a
/// distance of rankings the targets' names are the positions, which may have gaps. Tied items
/// share a target.
///
/// `min_votes`, the stopping rules and the result's sums of distances are in the user's weights.
/// `votes` stay whole numbers: divide them by `weight_scale`. Throws InputError if `min_votes`
/// exceeds the sum of the weights.
[[nodiscard]] MedianResult median_of(NumberedProblem const& problem, MedianOptions options);

/// `median_of` under the caller's own distance.
[[nodiscard]] MedianResult median_of(NumberedProblem const& problem,
                                     DistanceFunctions const& distance, MedianOptions options);

}  // namespace epitome

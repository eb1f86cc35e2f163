/// Times to an event, turned into outcomes whose mean is the restricted mean survival time.
#pragma once

#include <span>
#include <vector>

#include "epitome/split/labels.hpp"

namespace epitome::detail {

/// The least of the arms' longest times. A time of NaN is missing.
[[nodiscard]] double longest_follow_up(LabelsView labels, std::span<double const> times);

/// Each row's pseudo-value (Andersen, Hansen and Klein, 2004), by the infinitesimal jackknife
/// within its arm. An arm's values have the area under its Kaplan-Meier curve up to the horizon as
/// their mean, and Greenwood's variance. Without censoring, each is the lesser of its time and the
/// horizon. Throws InputError for a negative time, and if a curve is unknown at the horizon.
[[nodiscard]] std::vector<double> restricted_times(LabelsView labels, std::span<double const> times,
                                                   std::span<double const> censored,
                                                   double horizon);

}  // namespace epitome::detail

/// Student's t-distribution, for any positive degrees of freedom, and Wilson's interval.
#pragma once

#include <utility>

namespace epitome::detail {

/// The chance of a value above `t`.
[[nodiscard]] double student_tail(double t, double freedom);

/// The value below which this share lies.
[[nodiscard]] double student_quantile(double share, double freedom);

/// The ends of the score interval of a share that is as precise as one of so many independent rows.
[[nodiscard]] std::pair<double, double> wilson_interval(double share, double rows, double quantile);

}  // namespace epitome::detail

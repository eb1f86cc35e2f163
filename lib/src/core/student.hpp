/// Student's t-distribution, for any positive degrees of freedom.
#pragma once

namespace epitome::detail {

/// The chance of a value above `t`.
[[nodiscard]] double student_tail(double t, double freedom);

/// The value below which this share lies.
[[nodiscard]] double student_quantile(double share, double freedom);

}  // namespace epitome::detail

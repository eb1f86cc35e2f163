#pragma once

#include <vector>

#include "epitome/core/matrix.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

/// Per column, with the divisor N. A constant column has a variance of exactly 0.
struct Moments {
    std::vector<double> means;
    std::vector<double> variances;
};

[[nodiscard]] Moments column_moments(Points points);

/// The greatest distance, in standard deviations, from a part's mean of a column to the table's.
[[nodiscard]] Figures mean_gap(Splits const& splits);

}  // namespace epitome::detail

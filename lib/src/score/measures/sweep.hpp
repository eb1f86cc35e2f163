/// The vector kernel under most measures: a block of points meets a range of points, and each
/// slot folds the distances to its own members.
///
/// A lane is one point of the block, and adds its terms in the order of the range. So the bits
/// are the same at any vector width, and the time hardly depends on the number of parts.
#pragma once

#include <span>

#include "epitome/core/matrix.hpp"
#include "score/measures/merged_rows.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

struct Fold {
    enum Kind {
        sum_of_distances,
        least_squared_distance,
        sum_of_gaussians,  ///< Of exp(−distance² / (2·bandwidth²)).
    };
    Kind kind;
    double bandwidth = 1;
};

/// The most points in a block.
inline constexpr std::size_t sweep_lanes = 64;

/// The fold over the points [begin, end), with a row for each slot and a column for each point of
/// `block`. Further columns mean nothing. Sums count every copy of a point.
[[nodiscard]] Matrix<double> sweep(Splits const& splits, MergedRows const& merged, Fold fold,
                                   std::span<Row const> block, std::size_t begin, std::size_t end);

/// The sum over the whole table, for one lane of a sweep of sums.
[[nodiscard]] inline double sum_over_parts(Splits const& splits, MatrixView<double> folded,
                                           std::size_t lane) {
    double total = 0;
    for (std::size_t part = 0; part < splits.parts(); ++part) {
        total += folded(part, lane);
    }
    return total;
}

/// The work of folding one distance. A core does about 5·10¹⁰ such units a second.
[[nodiscard]] inline double work_per_distance(Splits const& splits) {
    constexpr double work_of_fold = 16;
    return static_cast<double>(splits.width()) + work_of_fold;
}

}  // namespace epitome::detail

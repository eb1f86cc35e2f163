#include <algorithm>
#include <cmath>

#include "score/measures/measures.hpp"

namespace epitome::detail {

Moments column_moments(Points points) {
    auto const columns = points.columns();
    auto const rows = static_cast<double>(points.rows());
    Moments moments{std::vector<double>(columns), std::vector<double>(columns)};
    // Offsets from the first row keep a constant column exact, and a large mean harmless.
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            double const offset = double{points(row, column)} - points(0, column);
            moments.means[column] += offset;
            moments.variances[column] += offset * offset;
        }
    }
    for (std::size_t column = 0; column < columns; ++column) {
        double const offset = moments.means[column] / rows;
        moments.means[column] = points(0, column) + offset;
        moments.variances[column] = moments.variances[column] / rows - offset * offset;
    }
    return moments;
}

Figures mean_gap(Splits const& splits, SharedPasses& /*passes*/) {
    auto [means, variances] = column_moments(splits.points);
    Matrix<double> offsets(splits.slots(), means.size());
    for (std::size_t row = 0; row < splits.rows(); ++row) {
        for (std::size_t split = 0; split < splits.count(); ++split) {
            auto const sums = offsets.row(splits.slot(split, row));
            for (std::size_t column = 0; column < means.size(); ++column) {
                sums[column] += splits.points(row, column) - means[column];
            }
        }
    }
    std::vector<double> gaps(splits.slots());
    for (auto const& column : splits.coded) {
        variances[column.place.column] = 0;  // The mean of codes means nothing.
        Matrix<double> counts(splits.slots(), column.shares.size());
        for (std::size_t split = 0; split < splits.count(); ++split) {
            for (std::size_t row = 0; row < splits.rows(); ++row) {
                ++counts(splits.slot(split, row), column.level_of(splits.points, row));
            }
        }
        for (std::size_t slot = 0; slot < gaps.size(); ++slot) {
            for (std::size_t level = 0; level < counts.columns(); ++level) {
                double const gap =
                    counts(slot, level) / splits.size_of_slot(slot) - column.shares[level];
                gaps[slot] = std::max(gaps[slot], std::abs(gap) / column.deviation(level));
            }
        }
    }
    for (std::size_t slot = 0; slot < gaps.size(); ++slot) {
        for (std::size_t column = 0; column < means.size(); ++column) {
            if (variances[column] > 0) {
                double const gap = std::abs(offsets(slot, column)) / splits.size_of_slot(slot);
                gaps[slot] = std::max(gaps[slot], gap / std::sqrt(variances[column]));
            }
        }
    }
    return worst_parts(splits, gaps);
}

}  // namespace epitome::detail

#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "table/extremes.hpp"

namespace epitome::detail {

/// A column's mean and deviation, with the same bits for any order of its values.
///
/// One pass finds the range. A second adds up each value's position in that range as a 48-bit
/// integer, and integer sums are exact. The deviation of up to 2³¹ values is at least 2⁻¹⁶ of their
/// range, so the rounding stays far below a float's. NaN is a missing value, which counts as the
/// mean.
class NumberSummary {
public:
    NumberSummary() = default;
    /// Of the first pass over all rows.
    explicit NumberSummary(Extremes const& extremes)
        : lowest_(extremes.lowest().value),
          highest_(extremes.highest().value),
          present_(extremes.count()) {}

    /// The second pass, for a column that varies.
    void add(std::span<double const> values);

    /// Joins the second pass over other rows.
    void merge_sums(NumberSummary const& other) {
        sum_ += other.sum_;
        squares_ += other.squares_;
    }

    /// Ends the second pass.
    void finish(std::size_t rows) {
        Wide const centre = sum_ / present_;
        Wide const spread = squares_ - centre * sum_ - centre * (sum_ % present_);
        mean_position_ = static_cast<double>(sum_) / static_cast<double>(present_) / steps;
        position_deviation_ =
            std::sqrt(static_cast<double>(spread) / static_cast<double>(rows)) / steps;
    }

    [[nodiscard]] bool varies() const { return half_range() > 0; }
    [[nodiscard]] double range() const { return 2 * half_range(); }
    [[nodiscard]] double mean_position() const { return mean_position_; }
    [[nodiscard]] double position_deviation() const { return position_deviation_; }
    [[nodiscard]] double mean() const { return std::lerp(lowest_, highest_, mean_position_); }
    [[nodiscard]] double deviation() const { return 2 * position_deviation_ * half_range(); }

    /// Writes the standardised values, times `weight`, to every `stride`-th place from `out` on.
    void standardise(std::span<double const> values, double weight, float* out,
                     std::size_t stride) const;

private:
    using Wide = __uint128_t;
    static constexpr double steps = 0x1p48;

    /// Halves, as the difference of two finite doubles can overflow.
    [[nodiscard]] double half_range() const { return highest_ / 2 - lowest_ / 2; }
    [[nodiscard]] double position(double value) const {
        return (value / 2 - lowest_ / 2) / half_range();
    }

    double lowest_ = std::numeric_limits<double>::infinity();
    double highest_ = -std::numeric_limits<double>::infinity();
    std::size_t present_ = 0;
    Wide sum_ = 0;
    Wide squares_ = 0;
    double mean_position_ = 0;
    double position_deviation_ = 0;
};

}  // namespace epitome::detail

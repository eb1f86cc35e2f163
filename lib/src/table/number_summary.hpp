#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace epitome::detail {

/// A column's mean and deviation, with the same bits for any order of its values.
///
/// One pass finds the range. A second adds up each value's position in that range as a 48-bit
/// integer, and integer sums are exact. The deviation of up to 2³¹ values is at least 2⁻¹⁶ of their
/// range, so the rounding stays far below a float's. NaN is a missing value, which counts as the
/// mean.
class NumberSummary {
public:
    /// The first pass.
    void note(double value) {
        missing_ += std::isnan(value) ? 1 : 0;
        lowest_ = std::min(lowest_, value);
        highest_ = std::max(highest_, value);
    }

    /// The second pass, for a column that varies.
    void add(double value) {
        if (!std::isnan(value)) {
            auto const step =
                static_cast<std::uint64_t>(static_cast<std::int64_t>(position(value) * steps));
            sum_ += step;
            squares_ += Wide{step} * step;
        }
    }

    /// After the first pass, joins that over other rows.
    void merge_range(NumberSummary const& other) {
        missing_ += other.missing_;
        lowest_ = std::min(lowest_, other.lowest_);
        highest_ = std::max(highest_, other.highest_);
    }

    /// The same after the second pass, which both began with the merged range.
    void merge_sums(NumberSummary const& other) {
        sum_ += other.sum_;
        squares_ += other.squares_;
    }

    /// Ends the second pass.
    void finish(std::size_t rows) {
        auto const present = rows - missing_;
        Wide const centre = sum_ / present;
        Wide const spread = squares_ - centre * sum_ - centre * (sum_ % present);
        mean_position_ = static_cast<double>(sum_) / static_cast<double>(present) / steps;
        position_deviation_ =
            std::sqrt(static_cast<double>(spread) / static_cast<double>(rows)) / steps;
    }

    [[nodiscard]] std::size_t missing() const { return missing_; }
    [[nodiscard]] bool varies() const { return half_range() > 0; }
    [[nodiscard]] double range() const { return 2 * half_range(); }
    [[nodiscard]] double mean_position() const { return mean_position_; }
    [[nodiscard]] double position_deviation() const { return position_deviation_; }
    [[nodiscard]] double mean() const { return std::lerp(lowest_, highest_, mean_position_); }
    [[nodiscard]] double deviation() const { return 2 * position_deviation_ * half_range(); }

    [[nodiscard]] double standardised(double value) const {
        return std::isnan(value) ? 0 : (position(value) - mean_position_) / position_deviation_;
    }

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
    std::size_t missing_ = 0;
    Wide sum_ = 0;
    Wide squares_ = 0;
    double mean_position_ = 0;
    double position_deviation_ = 0;
};

}  // namespace epitome::detail

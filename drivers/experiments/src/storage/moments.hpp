#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>

#include "core/student.hpp"

namespace epitome::experiments {

/// The mean and spread of a stream, by Welford's method. NaN counts as no value, and stands for a
/// statistic that has too few.
class Moments {
public:
    void add(double value) {
        if (std::isnan(value)) {
            return;
        }
        ++count_;
        if (std::isinf(value) || std::isinf(mean_)) {
            mean_ += value;
            squares_ = undefined;
            return;
        }
        double const deviation = value - mean_;
        mean_ += deviation / static_cast<double>(count_);
        squares_ += deviation * (value - mean_);
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] double mean() const { return count_ > 0 ? mean_ : undefined; }
    [[nodiscard]] double standard_deviation() const {
        return count_ > 1 ? std::sqrt(squares_ / static_cast<double>(count_ - 1)) : undefined;
    }

    /// Half the width of the mean's 95% confidence interval, by Student's t.
    [[nodiscard]] double margin() const {
        // A million settings mostly share one count, and a quantile takes microseconds.
        thread_local std::map<std::uint64_t, double> quantiles = {{0, undefined}, {1, undefined}};
        auto const count = static_cast<double>(count_);
        if (!quantiles.contains(count_)) {
            quantiles[count_] = detail::student_quantile(0.975, count - 1);
        }
        return quantiles[count_] * standard_deviation() / std::sqrt(count);
    }

private:
    static constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

    std::uint64_t count_ = 0;
    double mean_ = 0;
    double squares_ = 0;
};

}  // namespace epitome::experiments

/// Fisher's randomisation test for each arm of a trial against the first, and the interval of all
/// the effects that it does not reject.
///
/// The hypothesis is that the arm adds one amount to every row's outcome. The statistic is the
/// difference in means over Welch's standard error, which keeps the test near its level where the
/// arms differ in spread. With two arms the test is exact, provided that
/// the other allocations are drawn as the real one was. With more, each other arm is first shifted
/// to the mean of the two that are compared, so the test is exact only in the limit.
///
/// A row without an outcome is allocated like any other, and counts in no mean.
///
/// An allocation is reduced to a tally of 3 K² numbers for K arms, from which the statistic follows
/// for any effect. So the allocations need not be kept, and may be drawn anywhere.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/split/labels.hpp"

namespace epitome {

struct ArmSummary {
    std::size_t rows = 0;     ///< With an outcome.
    std::size_t missing = 0;  ///< Without one.
    double mean = 0;
};

/// One arm less the first.
struct Contrast {
    double estimate = 0;  ///< The difference in means.
    double p_value = 1;   ///< Two-sided, for no effect.
    /// The 95% interval. An end is infinite if the allocations are too few or too alike to reject.
    double low = 0;
    double high = 0;
    /// Whether a yes/no outcome was so rare or so common that the interval had to be widened to
    /// hold Newcombe's hybrid score interval. One shift for every row is a poor model of such an
    /// outcome.
    bool is_widened = false;
};

class RandomisationTest {
public:
    static constexpr std::size_t max_arms = 100;

    /// NaN is a missing outcome. Throws InputError unless there are 2 to `max_arms` arms, counted
    /// from 0, and each has two rows with a finite outcome.
    RandomisationTest(std::span<double const> outcomes, LabelsView labels);

    [[nodiscard]] std::vector<ArmSummary> const& arms() const { return arms_; }

    /// Whether every outcome is 0 or 1.
    [[nodiscard]] bool is_yes_no() const { return is_yes_no_; }

    [[nodiscard]] std::size_t tally_size() const;

    /// Fills `tally` for another allocation of the same rows to the same arms.
    void tally(LabelsView drawn, std::span<double> tally) const;

    /// `tallies` has a row for each allocation drawn, in any order. `arm` counts from 1.
    [[nodiscard]] Contrast contrast(Part arm, MatrixView<double> tallies) const;

private:
    Labels labels_;
    std::vector<double> residuals_;  ///< Each outcome less the mean of its arm, over `scale_`.
    std::vector<ArmSummary> arms_;
    double scale_ = 1;  ///< The outcomes' range, so that no square overflows.
    bool is_yes_no_ = true;
};

}  // namespace epitome

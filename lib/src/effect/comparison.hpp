/// Two arms of a trial compared by a regression, whose statistic is cheap for any other allocation.
///
/// The estimate is the arm's coefficient beside a smoother of the columns (geometry/smoother.hpp),
/// and the statistic divides it by its robust standard error. Without columns, that is
/// Welch's statistic. The smoother does not depend on the outcomes or the arms, so the
/// randomisation test is exact if the arm adds one amount to every row's outcome. Studentising
/// keeps it near its level where effects vary (Zhao and Ding, 2021).
///
/// A group is one unit, with its rows' means, weighted by their number. A row without an outcome is
/// allocated like any other, and counts in no mean.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "epitome/effect/effect.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

enum class Adjustment { none, linear, curved };

/// All that is needed of an allocation to find its statistic if the true effect is the estimate
/// less δ. So the allocations need not be kept, and may be drawn anywhere.
struct DrawTally {
    /// An arm's part of the variance is `square + 2 δ product + δ² slope_square`.
    struct Spread {
        double square = 0;
        double product = 0;
        double slope_square = 0;
        double freedom = 1;
    };

    double estimate = 0;  ///< It is `estimate + δ slope`.
    double slope = 0;
    std::array<Spread, 2> arms = {};

    /// The estimate's variance, and Welch's degrees of freedom for it.
    [[nodiscard]] std::pair<double, double> variance(double delta) const;
    /// The square of a normal deviate that is about as rare as the statistic (Wallace, 1959).
    [[nodiscard]] double surprise(double delta) const;
};

/// Student's test and interval. With too few degrees of freedom, nothing is ruled out.
[[nodiscard]] Contrast contrast_by_student(double estimate, double variance, double freedom);

class ArmComparison {
public:
    /// `arms` has 0 or 1 for each row, and each arm has a finite outcome. `groups` may be empty.
    ArmComparison(Points points, std::span<std::int32_t const> groups, LabelsView arms,
                  std::span<double const> outcomes, Adjustment adjustment);

    /// For another allocation of the same rows, which keeps the groups whole.
    [[nodiscard]] DrawTally tally(LabelsView drawn) const;

    /// The randomisation test against these allocations, and the effects that it does not reject.
    [[nodiscard]] Contrast by_draws(std::span<DrawTally const> drawn) const;

    /// Whether the units are so many, and share the variance so evenly, that Student's t is nearer
    /// to the statistic's distribution than a thousand draws would be.
    [[nodiscard]] bool is_large() const;

    /// By Student's t, with Welch's degrees of freedom.
    [[nodiscard]] Contrast by_student() const;

private:
    struct Fit {
        std::vector<double> weights;  ///< Of the units in the estimate, times `information`.
        double information = 0;       ///< 0 if the columns tell the arms apart.
    };

    [[nodiscard]] Fit fit(LabelsView arms) const;

    std::vector<Row> leaders_;    ///< A row of each unit.
    std::vector<double> scales_;  ///< The square roots of the units' weights.
    Matrix<double> smoother_;
    std::vector<double> leverages_;
    double leak_ = 0;  ///< The share of a residual's variance that comes from other units.
    Fit real_;
    std::vector<double> residuals_;
    DrawTally observed_;
    double estimate_ = 0;
    double range_ = 1;  ///< Outcomes are divided by it, so that no square overflows.
    bool is_confounded_ = false;
};

}  // namespace epitome::detail

/// The designs and analyses that trials commonly use, as yardsticks.
///
/// They work on units: rows, or clusters with the means of their rows.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/effect/effect.hpp"
#include "workloads/trial/cohort.hpp"

namespace epitome::experiments {

class UsualPractice {
public:
    /// `cohort` must outlive it. Each arm must get two units.
    UsualPractice(Cohort const& cohort, std::span<double const> shares);

    /// Each row's arm, by a shuffle of the units.
    [[nodiscard]] Labels randomise(Random& random) const;

    /// Of 100 shuffles, the one whose arms' means have the least Mahalanobis distance from the
    /// whole.
    [[nodiscard]] Labels rerandomise(Random& random) const;

    /// Welch's t-test and interval.
    [[nodiscard]] Contrast t_test(std::span<double const> outcomes, LabelsView labels,
                                  Part arm) const;

    /// The analysis of covariance: least squares on the arms and the covariates.
    [[nodiscard]] Contrast regression(std::span<double const> outcomes, LabelsView labels,
                                      Part arm) const;

private:
    using Vector = std::vector<double>;

    [[nodiscard]] std::size_t unit_of(std::size_t row) const;
    [[nodiscard]] Labels labels_of_rows(LabelsView of_units) const;

    /// The mean of `value(row)` in each unit.
    template <class Value>
    [[nodiscard]] Vector unit_means(Value const& value) const;

    Cohort const& cohort_;
    std::size_t units_;
    std::vector<std::size_t> sizes_;  ///< Of the arms, in units.
    Labels sorted_labels_;            ///< Of the units.
    /// Orthonormal and centred. It spans the covariates or, if they would leave less than half the
    /// degrees of freedom, those of them that best explain the others.
    std::vector<Vector> basis_;
};

}  // namespace epitome::experiments

#include "workloads/trial/usual_practice.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "effect/comparison.hpp"
#include "epitome/split/split.hpp"
#include "geometry/smoother.hpp"

namespace epitome::experiments {
namespace {

using detail::inner;
using Vector = std::vector<double>;

constexpr double negligible_square = 1e-8;

/// Takes from `vector` its part along `direction`, which has length 1.
void project_out(Vector const& direction, Vector& vector) {
    detail::add_multiple(vector, -inner(direction, vector), direction);
}

Vector with_length_one(Vector const& vector) {
    Vector scaled(vector.size());
    detail::add_multiple(scaled, 1 / std::sqrt(inner(vector, vector)), vector);
    return scaled;
}

Vector centred(Vector vector) {
    project_out(with_length_one(Vector(vector.size(), 1)), vector);
    return vector;
}

/// Gram and Schmidt's method, taking next the column that explains most of what is left of all.
std::vector<Vector> basis_of(std::vector<Vector> columns, std::size_t most) {
    auto const explained_by = [&](Vector const& column) {
        double const square = inner(column, column);
        double sum = 0;
        for (auto const& other : columns) {
            sum += std::pow(inner(column, other), 2);
        }
        return square > negligible_square ? sum / square : 0;
    };
    std::vector<Vector> basis;
    while (basis.size() < std::min(most, columns.size())) {
        auto const best = std::ranges::max_element(columns, {}, explained_by);
        if (explained_by(*best) == 0) {
            break;
        }
        basis.push_back(with_length_one(*best));
        for (auto& column : columns) {
            project_out(basis.back(), column);
        }
    }
    return basis;
}

}  // namespace

template <class Value>
Vector UsualPractice::unit_means(Value const& value) const {
    Vector means(units_);
    Vector rows(units_);
    for (std::size_t row = 0; row < cohort_.outcomes.size(); ++row) {
        means[unit_of(row)] += value(row);
        ++rows[unit_of(row)];
    }
    std::ranges::transform(means, rows, means.begin(), std::divides());
    return means;
}

UsualPractice::UsualPractice(Cohort const& cohort, std::span<double const> shares)
    : cohort_(cohort),
      units_(cohort.groups.empty() ? cohort.outcomes.size() : std::ranges::max(cohort.groups) + 1),
      sizes_(part_sizes(units_, shares)) {
    for (Part arm = 0; arm < std::ssize(sizes_); ++arm) {
        sorted_labels_.insert(sorted_labels_.end(), sizes_[arm], arm);
    }
    std::vector<Vector> columns;
    for (std::size_t j = 0; j < cohort.covariates.columns(); ++j) {
        columns.push_back(
            centred(unit_means([&](std::size_t row) { return cohort.covariates(row, j); })));
    }
    basis_ = basis_of(std::move(columns), (units_ - sizes_.size()) / 2);
}

std::size_t UsualPractice::unit_of(std::size_t row) const {
    return cohort_.groups.empty() ? row : cohort_.groups[row];
}

Labels UsualPractice::labels_of_rows(LabelsView of_units) const {
    Labels labels(cohort_.outcomes.size());
    for (std::size_t row = 0; row < labels.size(); ++row) {
        labels[row] = of_units[unit_of(row)];
    }
    return labels;
}

Labels UsualPractice::randomise(Random& random) const {
    auto labels = sorted_labels_;
    random.shuffle(labels);
    return labels_of_rows(labels);
}

Labels UsualPractice::rerandomise(Random& random) const {
    constexpr int shuffles = 100;
    auto labels = sorted_labels_;
    Labels best;
    double least = std::numeric_limits<double>::infinity();
    Vector sums(sizes_.size());
    for (int attempt = 0; attempt < shuffles; ++attempt) {
        random.shuffle(labels);
        double distance = 0;
        for (auto direction = basis_.begin(); direction != basis_.end() && distance < least;
             ++direction) {
            std::ranges::fill(sums, 0);
            for (std::size_t unit = 0; unit < units_; ++unit) {
                sums[labels[unit]] += (*direction)[unit];
            }
            for (std::size_t arm = 0; arm < sums.size(); ++arm) {
                distance += sums[arm] * sums[arm] / static_cast<double>(sizes_[arm]);
            }
        }
        if (distance < least) {
            least = distance;
            best = labels;
        }
    }
    return labels_of_rows(best);
}

Contrast UsualPractice::t_test(std::span<double const> outcomes, LabelsView labels,
                               Part arm) const {
    // The units of other arms count as if they had no outcome.
    auto const values = unit_means([&](std::size_t row) {
        return labels[row] == 0 || labels[row] == arm ? outcomes[row] : std::nan("");
    });
    Labels arms(units_);
    for (std::size_t row = 0; row < labels.size(); ++row) {
        arms[unit_of(row)] = labels[row] == arm ? 1 : 0;
    }
    return detail::ArmComparison({nullptr, units_, 0}, {}, arms, values, detail::Adjustment::none)
        .by_student();
}

Contrast UsualPractice::regression(std::span<double const> outcomes, LabelsView labels,
                                   Part arm) const {
    // With all else projected out of both, the arm's coefficient is that of a simple regression.
    auto others = basis_;
    auto const left_of = [&](Vector vector) {
        vector = centred(std::move(vector));
        for (auto const& direction : others) {
            project_out(direction, vector);
        }
        return vector;
    };
    auto const indicator = [&](Part part) {
        return left_of(unit_means([&](std::size_t row) { return labels[row] == part ? 1 : 0; }));
    };
    for (Part part = 1; part < std::ssize(sizes_); ++part) {
        if (auto const own = indicator(part); part != arm && inner(own, own) > negligible_square) {
            others.push_back(with_length_one(own));
        }
    }
    auto const x = indicator(arm);
    auto const y = left_of(unit_means([&](std::size_t row) { return outcomes[row]; }));
    double const square = inner(x, x);
    if (square <= negligible_square) {
        return detail::contrast_by_student(0, 0, 0);
    }
    double const slope = inner(x, y) / square;
    auto const freedom = static_cast<double>(units_ - others.size() - 2);
    return detail::contrast_by_student(
        slope, (inner(y, y) - slope * slope * square) / freedom / square, freedom);
}

}  // namespace epitome::experiments

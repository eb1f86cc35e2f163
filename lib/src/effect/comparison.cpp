#include "effect/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "core/student.hpp"
#include "geometry/smoother.hpp"

namespace epitome::detail {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double test_level = 0.05;

double p_value_at(double delta, DrawTally const& real, std::span<DrawTally const> drawn) {
    constexpr double tie_tolerance = 1e-9;
    double const observed = real.surprise(delta) * (1 - tie_tolerance) - tie_tolerance;
    auto const as_extreme = std::ranges::count_if(
        drawn, [&](DrawTally const& each) { return each.surprise(delta) >= observed; });
    return static_cast<double>(1 + as_extreme) / static_cast<double>(1 + drawn.size());
}

/// How far from 0 the δ that `accepts` reach. `known` is tried first, so that the interval holds
/// the effect of no change just if the p-value says so.
template <class Accepts>
double reach(Accepts const& accepts, double known) {
    constexpr double farthest = 1e4;  // In units of the outcomes' range.
    constexpr int halvings = 36;
    double inside = 0;
    double outside = known > 0 ? known : 1;
    while (accepts(outside)) {
        if (outside > farthest) {
            return endless;
        }
        inside = std::exchange(outside, std::max(2 * outside, 1.0));
    }
    for (int step = 0; step < halvings; ++step) {
        double const middle = (inside + outside) / 2;
        (accepts(middle) ? inside : outside) = middle;
    }
    return inside;
}

/// The rows with an outcome, by unit. A group that the arms divide is a unit in each.
std::vector<std::vector<Row>> observed_units(std::span<std::int32_t const> groups, LabelsView arms,
                                             std::span<double const> outcomes) {
    std::vector<std::vector<Row>> units;
    std::map<std::pair<std::int32_t, Part>, std::size_t> known;
    for (Row row = 0; row < outcomes.size(); ++row) {
        if (!std::isnan(outcomes[row])) {
            auto const unit =
                groups.empty()
                    ? units.size()
                    : known.try_emplace({groups[row], arms[row]}, units.size()).first->second;
            units.resize(std::max(units.size(), unit + 1));
            units[unit].push_back(row);
        }
    }
    return units;
}

Matrix<float> means_of_units(Points points, std::span<std::vector<Row> const> units) {
    Matrix<float> means(units.size(), points.columns());
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
        std::ranges::copy(mean_point(gather(points, units[unit])), means.row(unit).begin());
    }
    return means;
}

}  // namespace

std::pair<double, double> DrawTally::variance(double delta) const {
    // Outcomes are scaled to a range of 1, so anything smaller than this is rounding error.
    constexpr double least_variance = 1e-20;
    double sum = 0;
    double spread = 0;
    for (auto const& [square, product, slope_square, freedom] : arms) {
        double const own =
            std::max(square + delta * (2 * product + delta * slope_square), least_variance);
        sum += own;
        spread += own * own / freedom;
    }
    return {sum, sum * sum / spread};
}

double DrawTally::surprise(double delta) const {
    auto const [square, freedom] = variance(delta);
    // With fewer degrees of freedom, as a few clusters may have by chance, no difference would be
    // surprising, and the interval would have hardly any end.
    constexpr double least_freedom = 6;
    double const held = std::max(freedom, least_freedom);
    return (held - 0.5) * std::log1p(std::pow(estimate + delta * slope, 2) / (square * held));
}

Contrast contrast_by_student(double estimate, double variance, double freedom) {
    if (!(variance > 0 && freedom >= 0.5)) {
        return {estimate, 1, -endless, endless};
    }
    double const error = std::sqrt(variance);
    double const margin = error * student_quantile(0.975, freedom);
    return {estimate, 2 * student_tail(std::abs(estimate) / error, freedom), estimate - margin,
            estimate + margin};
}

ArmComparison::ArmComparison(Points points, std::span<std::int32_t const> groups, LabelsView arms,
                             std::span<double const> outcomes, Adjustment adjustment) {
    auto const units = observed_units(groups, arms, outcomes);
    // A very long table gets fewer curves, which bounds their memory.
    auto const landmarks = std::clamp<std::size_t>((1 << 22) / units.size(), 8, 128);
    double least = endless;
    double most = -endless;
    double rows = 0;
    for (double const outcome : outcomes) {
        least = std::fmin(least, outcome);
        most = std::fmax(most, outcome);
        rows += std::isnan(outcome) ? 0 : 1;
    }
    range_ = most > least ? most - least : 1;
    std::vector<double> values;
    for (auto const& unit : units) {
        auto const size = static_cast<double>(unit.size());
        double sum = 0;
        for (Row const row : unit) {
            sum += (outcomes[row] - least) / range_;
        }
        leaders_.push_back(unit.front());
        scales_.push_back(std::sqrt(size * static_cast<double>(units.size()) / rows));
        values.push_back(scales_.back() * sum / size);
    }
    if (adjustment != Adjustment::none) {
        smoother_ = smoother_of(
            means_of_units(points, units),
            {.landmarks = adjustment == Adjustment::curved ? landmarks : 0, .scales = scales_});
        real_ = fit(arms);
        is_confounded_ = real_.information == 0;
    }
    if (real_.information == 0) {
        smoother_ = smoother_of({nullptr, units.size(), 0}, {.scales = scales_});
        real_ = fit(arms);
    }
    leverages_.resize(units.size());
    for (std::size_t j = 0; j < smoother_.rows(); ++j) {
        std::ranges::transform(smoother_.row(j), leverages_, leverages_.begin(),
                               [](double value, double sum) { return sum + value * value; });
    }
    // The constant leaks nothing between the arms. Least squares leaks all its leverage, and a
    // ridge a third or so of its own.
    leak_ = (std::accumulate(leverages_.begin(), leverages_.end(), 0.0) - 1) /
            static_cast<double>(2 * units.size());
    estimate_ = inner(real_.weights, values) / real_.information;
    residuals_ = left_by(smoother_, values);
    add_multiple(residuals_, -estimate_, real_.weights);
    observed_ = tally(arms);
}

ArmComparison::Fit ArmComparison::fit(LabelsView arms) const {
    constexpr double rounding = 1e-9;
    std::vector<double> indicator(leaders_.size());
    for (std::size_t unit = 0; unit < indicator.size(); ++unit) {
        indicator[unit] = arms[leaders_[unit]] * scales_[unit];
    }
    auto weights = left_by(smoother_, indicator);
    double const information = inner(weights, indicator);
    bool const is_left = information > rounding * static_cast<double>(indicator.size());
    return {std::move(weights), is_left ? information : 0};
}

DrawTally ArmComparison::tally(LabelsView drawn) const {
    auto const own = fit(drawn);
    DrawTally tally;
    if (own.information == 0) {
        return tally;  // It has no estimate, and so shows no effect.
    }
    for (std::size_t unit = 0; unit < leaders_.size(); ++unit) {
        double const indicator = drawn[leaders_[unit]] * scales_[unit];
        tally.estimate += indicator * residuals_[unit];
        tally.slope += indicator * real_.weights[unit];
    }
    tally.estimate /= own.information;
    tally.slope /= own.information;
    // The fit passes some of each unit's noise to the others' residuals, which would hide part of
    // a noisier arm's variance. So the units' squared weights are moved away from their mean.
    constexpr double rounding = 1e-9;
    double const leaked =
        leak_ * inner(own.weights, own.weights) / static_cast<double>(leaders_.size());
    double const scale = 1 / ((1 - leak_) * own.information * own.information);
    std::array<double, 2> sums{};
    std::array<double, 2> squares{};
    for (std::size_t unit = 0; unit < leaders_.size(); ++unit) {
        double const weight = own.weights[unit];
        double const residual = residuals_[unit] - tally.estimate * weight;
        double const loading = real_.weights[unit] - tally.slope * weight;
        double const unexplained =
            std::max(rounding, 1 - leverages_[unit] - weight * weight / own.information);
        double const mass = scale * std::max(0.0, weight * weight - leaked);
        double const factor = mass / unexplained;
        Part const arm = drawn[leaders_[unit]];
        tally.arms[arm].square += factor * residual * residual;
        tally.arms[arm].product += factor * residual * loading;
        tally.arms[arm].slope_square += factor * loading * loading;
        sums[arm] += mass;
        squares[arm] += mass * factor;
    }
    for (std::size_t arm = 0; arm < sums.size(); ++arm) {
        tally.arms[arm].freedom = sums[arm] > 0 ? sums[arm] * sums[arm] / squares[arm] : 1;
    }
    return tally;
}

Contrast ArmComparison::by_draws(std::span<DrawTally const> drawn) const {
    // An outcome of few values makes draws tie at no effect, where the search can only come near.
    constexpr double dust = 1e-7;
    auto const end_towards = [&](double sign) {
        auto const accepts = [&](double delta) {
            return p_value_at(-sign * delta, observed_, drawn) > test_level;
        };
        double const end = estimate_ + sign * reach(accepts, -sign * estimate_);
        return std::abs(end) < dust ? 0 : range_ * end;
    };
    return {.estimate = std::abs(estimate_) < dust * dust ? 0 : range_ * estimate_,
            .p_value = p_value_at(estimate_, observed_, drawn),
            .low = end_towards(-1),
            .high = end_towards(1),
            .is_confounded = is_confounded_};
}

bool ArmComparison::is_large() const {
    // On fewer units, the design balances curves that the fit cannot yet afford.
    constexpr std::size_t many_units = 2000;
    constexpr double many_terms = 100;
    std::vector<double> terms(leaders_.size());
    std::ranges::transform(real_.weights, residuals_, terms.begin(),
                           [](double weight, double left) { return std::pow(weight * left, 2); });
    double const sum = std::accumulate(terms.begin(), terms.end(), 0.0);
    return terms.size() >= many_units && !is_confounded_ &&
           sum * sum > many_terms * inner(terms, terms);
}

Contrast ArmComparison::by_student() const {
    auto const [variance, freedom] = observed_.variance(0);
    auto contrast = contrast_by_student(estimate_, variance, freedom);
    for (double* const figure : {&contrast.estimate, &contrast.low, &contrast.high}) {
        *figure *= range_;
    }
    contrast.is_confounded = is_confounded_;
    return contrast;
}

}  // namespace epitome::detail

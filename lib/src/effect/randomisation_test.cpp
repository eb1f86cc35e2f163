#include "epitome/effect/randomisation_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/ensure.hpp"

namespace epitome {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double test_level = 0.05;

/// A tally holds the count, the sum and the sum of squares of the residuals, for each pair of a
/// drawn arm and a real arm.
constexpr std::size_t sums_per_cell = 3;

/// One drawn arm, if the true effect is the estimate less δ. Without the effect, a row's outcome
/// is then its residual plus δ times a loading that depends on its real arm.
struct DrawnArm {
    double rows = 0;
    double mean = 0;  ///< Of the residuals.
    double mean_loading = 0;
    /// The variance of the arm's mean is `square + 2 δ product + δ² loading_square`.
    double square = 0;
    double product = 0;
    double loading_square = 0;

    DrawnArm(std::span<double const> cells, std::span<double const> loadings) {
        for (std::size_t real = 0; real < loadings.size(); ++real) {
            auto const cell = cells.subspan(real * sums_per_cell, sums_per_cell);
            double const loading = loadings[real];
            rows += cell[0];
            mean += cell[1];
            square += cell[2];
            mean_loading += cell[0] * loading;
            product += cell[1] * loading;
            loading_square += cell[0] * loading * loading;
        }
        if (rows == 0) {
            return;
        }
        mean /= rows;
        mean_loading /= rows;
        double const divisor = rows * std::max(1.0, rows - 1);
        square = (square - rows * mean * mean) / divisor;
        product = (product - rows * mean * mean_loading) / divisor;
        loading_square = (loading_square - rows * mean_loading * mean_loading) / divisor;
    }

    [[nodiscard]] double variance(double delta) const {
        return square + delta * (2 * product + delta * loading_square);
    }
};

/// The two arms of one allocation that a contrast compares.
struct DrawnPair {
    DrawnArm control;
    DrawnArm treated;

    [[nodiscard]] double squared_statistic(double delta) const {
        // Outcomes are scaled to a range of 1, so anything smaller than this is rounding error.
        constexpr double least_variance = 1e-26;
        if (control.rows == 0 || treated.rows == 0) {
            return infinity;  // It cannot be compared, so it counts against rejecting.
        }
        double const difference =
            treated.mean - control.mean + delta * (treated.mean_loading - control.mean_loading);
        double const variance = control.variance(delta) + treated.variance(delta);
        return difference * difference / std::max(variance, least_variance);
    }
};

double p_value_at(double delta, DrawnPair const& real, std::span<DrawnPair const> drawn) {
    constexpr double tie_tolerance = 1e-9;
    double const observed = real.squared_statistic(delta) * (1 - tie_tolerance) - tie_tolerance;
    auto const as_extreme = std::ranges::count_if(drawn, [&](DrawnPair const& pair) {
        // A repeat of the real allocation ties with it, even where rounding hides that.
        bool const repeats =
            std::abs(pair.treated.mean_loading - pair.control.mean_loading) > 1 - tie_tolerance;
        return repeats || pair.squared_statistic(delta) >= observed;
    });
    return static_cast<double>(1 + as_extreme) / static_cast<double>(1 + drawn.size());
}

/// How far from 0 the δ that `accepts` reach. `known` is tried first, so that the interval holds
/// the effect of no change just if the p-value says so.
template <class Accepts>
double reach(Accepts const& accepts, double known) {
    constexpr double farthest = 1e4;  // In units of the outcomes' range.
    constexpr int halvings = 50;
    double inside = 0;
    double outside = known > 0 ? known : 1;
    while (accepts(outside)) {
        if (outside > farthest) {
            return infinity;
        }
        inside = std::exchange(outside, std::max(2 * outside, 1.0));
    }
    for (int step = 0; step < halvings; ++step) {
        double const middle = (inside + outside) / 2;
        (accepts(middle) ? inside : outside) = middle;
    }
    return inside;
}

/// Wilson's 95% interval for a share, as distances below and above it.
std::pair<double, double> wilson_margins(ArmSummary const& arm) {
    constexpr double z = 1.959963984540054;
    auto const rows = static_cast<double>(arm.rows);
    double const centre = (rows * arm.mean + z * z / 2) / (rows + z * z);
    double const half =
        z * std::sqrt(rows * arm.mean * (1 - arm.mean) + z * z / 4) / (rows + z * z);
    return {arm.mean - (centre - half), centre + half - arm.mean};
}

void fit_to_shares(Contrast& contrast, ArmSummary const& control, ArmSummary const& treated) {
    auto const has_few = [](ArmSummary const& arm) {
        constexpr double fewest = 5;
        return std::round(std::min(arm.mean, 1 - arm.mean) * static_cast<double>(arm.rows)) <
               fewest;
    };
    if (has_few(control) || has_few(treated)) {
        auto const [control_below, control_above] = wilson_margins(control);
        auto const [treated_below, treated_above] = wilson_margins(treated);
        double const low = contrast.estimate - std::hypot(treated_below, control_above);
        double const high = contrast.estimate + std::hypot(treated_above, control_below);
        contrast.is_widened = low < contrast.low || high > contrast.high;
        contrast.low = std::min(contrast.low, low);
        contrast.high = std::max(contrast.high, high);
    }
    contrast.low = std::max(contrast.low, -1.0);
    contrast.high = std::min(contrast.high, 1.0);
}

}  // namespace

RandomisationTest::RandomisationTest(std::span<double const> outcomes, LabelsView labels)
    : labels_(labels.begin(), labels.end()), residuals_(outcomes.begin(), outcomes.end()) {
    if (outcomes.size() != labels.size() || labels.empty()) {
        throw InputError(
            fmt::format("there are {} outcomes for {} labels", outcomes.size(), labels.size()));
    }
    auto const [first, last] = std::ranges::minmax(labels);
    if (first != 0 || last < 1 || std::cmp_greater_equal(last, max_arms)) {
        throw InputError(
            fmt::format("a trial has 2 to {} arms, counted from 0, not the arms {} to {}", max_arms,
                        first, last));
    }
    arms_.resize(last + 1);
    double least = infinity;
    double most = -infinity;
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        auto& arm = arms_[labels[row]];
        if (double const outcome = outcomes[row]; std::isnan(outcome)) {
            ++arm.missing;
        } else {
            ++arm.rows;
            arm.mean += outcome;
            least = std::min(least, outcome);
            most = std::max(most, outcome);
            is_yes_no_ = is_yes_no_ && (outcome == 0 || outcome == 1);
        }
    }
    for (auto& arm : arms_) {
        if (arm.rows < 2) {
            throw InputError(
                fmt::format("part {} has {} outcomes, and a comparison needs two in each",
                            &arm - arms_.data(), arm.rows));
        }
        arm.mean /= static_cast<double>(arm.rows);
        if (!std::isfinite(arm.mean) || !std::isfinite(most - least)) {
            throw InputError("an outcome is infinite, or too large to add up");
        }
    }
    scale_ = most > least ? most - least : 1;
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        residuals_[row] = (outcomes[row] - arms_[labels[row]].mean) / scale_;
    }
}

std::size_t RandomisationTest::tally_size() const {
    return arms_.size() * arms_.size() * sums_per_cell;
}

void RandomisationTest::tally(LabelsView drawn, std::span<double> tally) const {
    ensure(drawn.size() == labels_.size() && tally.size() == tally_size(),
           "an allocation and its tally fit the trial");
    std::ranges::fill(tally, 0);
    for (std::size_t row = 0; row < drawn.size(); ++row) {
        auto const arm = static_cast<std::size_t>(drawn[row]);
        ensure(arm < arms_.size(), "an allocation has the trial's arms");
        if (double const residual = residuals_[row]; !std::isnan(residual)) {
            auto* const cell = &tally[(arm * arms_.size() + labels_[row]) * sums_per_cell];
            cell[0] += 1;
            cell[1] += residual;
            cell[2] += residual * residual;
        }
    }
}

Contrast RandomisationTest::contrast(Part arm, MatrixView<double> tallies) const {
    ensure(arm > 0 && arm < std::ssize(arms_) && tallies.columns() == tally_size(),
           "a contrast's arm and tallies fit the trial");
    auto const& control = arms_.front();
    auto const& treated = arms_[arm];
    std::vector<double> loadings(arms_.size());
    loadings.front() =
        -static_cast<double>(treated.rows) / static_cast<double>(treated.rows + control.rows);
    loadings[arm] = 1 + loadings.front();
    auto const pair_in = [&](std::span<double const> cells) {
        auto const width = arms_.size() * sums_per_cell;
        return DrawnPair{{cells.first(width), loadings},
                         {cells.subspan(arm * width, width), loadings}};
    };

    std::vector<double> own(tally_size());
    tally(labels_, own);
    auto const real = pair_in(own);
    std::vector<DrawnPair> drawn;
    drawn.reserve(tallies.rows());
    for (std::size_t draw = 0; draw < tallies.rows(); ++draw) {
        drawn.push_back(pair_in(tallies.row(draw)));
    }

    Contrast result{treated.mean - control.mean};
    double const no_effect = result.estimate / scale_;
    result.p_value = p_value_at(no_effect, real, drawn);
    auto const reach_towards = [&](double sign) {
        auto const accepts = [&](double delta) {
            return p_value_at(sign * delta, real, drawn) > test_level;
        };
        return scale_ * reach(accepts, sign * no_effect);
    };
    result.low = result.estimate - reach_towards(1);
    result.high = result.estimate + reach_towards(-1);
    if (is_yes_no_) {
        fit_to_shares(result, control, treated);
    }
    return result;
}

}  // namespace epitome

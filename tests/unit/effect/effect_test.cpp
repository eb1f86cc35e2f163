#include "epitome/effect/effect.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "effect/comparison.hpp"
#include "effect/survival.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/generators.hpp"
#include "geometry/cholesky.hpp"
#include "support/catch.hpp"

using namespace epitome;
using detail::Adjustment;
using detail::ArmComparison;

namespace {

constexpr double no_outcome = std::numeric_limits<double>::quiet_NaN();

/// The arm's coefficient over its robust error, by the normal equations, as a squared deviate.
double textbook_statistic(Points points, LabelsView arms, std::vector<double> const& outcomes) {
    std::vector<std::vector<double>> rows;
    std::vector<double> values;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        if (!std::isnan(outcomes[i])) {
            auto& row = rows.emplace_back(std::vector<double>{static_cast<double>(arms[i]), 1});
            row.insert(row.end(), points.row(i).begin(), points.row(i).end());
            values.push_back(outcomes[i]);
        }
    }
    detail::Cholesky<> const normal(rows[0].size(), [&](std::size_t a, std::size_t b) {
        return std::accumulate(rows.begin(), rows.end(), 0.0,
                               [&](double sum, auto const& row) { return sum + row[a] * row[b]; });
    });
    auto solved = rows;
    std::vector<double> slopes(rows[0].size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        normal.solve(solved[i]);
        for (std::size_t j = 0; j < slopes.size(); ++j) {
            slopes[j] += solved[i][j] * values[i];
        }
    }
    auto const count = static_cast<double>(rows.size());
    double const leak = static_cast<double>(points.columns()) / count / 2;
    double mean_square = 0;
    for (auto const& own : solved) {
        mean_square += own[0] * own[0] / count;
    }
    std::array<double, 2> variances{};
    std::array<double, 2> sums{};
    std::array<double, 2> squares{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        auto const times = [&](auto const& other) {
            return std::inner_product(other.begin(), other.end(), rows[i].begin(), 0.0);
        };
        auto const arm = static_cast<std::size_t>(rows[i][0]);
        double const mass =
            std::max(0.0, solved[i][0] * solved[i][0] - leak * mean_square) / (1 - leak);
        variances.at(arm) += mass * std::pow(values[i] - times(slopes), 2) / (1 - times(solved[i]));
        sums.at(arm) += mass;
        squares.at(arm) += mass * mass / (1 - times(solved[i]));
    }
    double const variance = variances[0] + variances[1];
    double const freedom = variance * variance /
                           (std::pow(variances[0] / sums[0], 2) * squares[0] +
                            std::pow(variances[1] / sums[1], 2) * squares[1]);
    double const held = std::max(freedom, 6.0);
    return (held - 0.5) * std::log(1 + slopes[0] * slopes[0] / variance / held);
}

Contrast contrast_over(Points points, std::vector<double> const& outcomes, Labels const& arms,
                       std::vector<Labels> const& drawn) {
    ArmComparison const comparison(points, {}, arms, outcomes, Adjustment::linear);
    std::vector<detail::DrawTally> tallies(drawn.size());
    std::ranges::transform(drawn, tallies.begin(),
                           [&](Labels const& each) { return comparison.tally(each); });
    return comparison.by_draws(tallies);
}

Contrast over_all_others(std::vector<double> const& outcomes, Labels const& sorted) {
    std::vector<Labels> others;
    for (auto next = sorted; std::ranges::next_permutation(next).found;) {
        others.push_back(next);
    }
    return contrast_over({nullptr, sorted.size(), 0}, outcomes, sorted, others);
}

std::vector<double> outcomes_on(Points points, Random& random) {
    std::vector<double> outcomes(points.rows());
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        outcomes[row] = points(row, 0) - points(row, 1) + 0.3 * random.normal();
    }
    return outcomes;
}

SplitOptions trial(std::vector<double> shares, std::uint64_t seed = 0) {
    return {.shares = std::move(shares),
            .method = "nearly-random",
            .seed = seed,
            .execution = {1},
            .is_allocation = true};
}

}  // namespace

TEST_CASE("the p-value and the interval's ends are those of a regression for each draw") {
    Random random(1);
    for (std::size_t round = 0; round < 12; ++round) {
        auto const points = gaussian_points(24 + random.below(20), 1 + round % 3, round);
        Labels arms(points.rows());
        std::vector<double> outcomes(arms.size());
        for (std::size_t row = 0; row < arms.size(); ++row) {
            arms[row] = row % 3 == 0 ? 1 : 0;
            outcomes[row] =
                row == 7 ? no_outcome : 100 + points(row, 0) + (1 + arms[row]) * random.normal();
        }
        std::vector<Labels> drawn(99, arms);
        for (auto& each : drawn) {
            random.shuffle(each);
        }
        auto const p_at = [&](double effect) {
            auto untreated = outcomes;
            for (std::size_t row = 0; row < arms.size(); ++row) {
                untreated[row] -= arms[row] * effect;
            }
            double const real = textbook_statistic(points, arms, untreated);
            auto const as_extreme = std::ranges::count_if(drawn, [&](Labels const& each) {
                return textbook_statistic(points, each, untreated) >= real;
            });
            return static_cast<double>(1 + as_extreme) / 100;
        };
        auto const found = contrast_over(points, outcomes, arms, drawn);
        REQUIRE(found.p_value == Approx(p_at(0)));
        REQUIRE(p_at(found.low + 1e-5) > 0.05);
        REQUIRE(p_at(found.low - 1e-5) <= 0.05);
        REQUIRE(p_at(found.high - 1e-5) > 0.05);
        REQUIRE(p_at(found.high + 1e-5) <= 0.05);
    }
}

TEST_CASE("the test keeps its level whichever of two unequal arms has five times the variance") {
    Part const noisy = GENERATE(0, 1);
    constexpr int trials = 6000;
    auto const points = gaussian_points(40, 4, 1);
    std::vector<Labels> drawn;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        drawn.push_back(split(points, trial({3, 1}, seed)).labels);
    }
    Random random(7);
    int rejections = 0;
    for (int round = 0; round < trials; ++round) {
        std::swap(drawn.back(), drawn[random.below(drawn.size())]);
        std::vector<double> outcomes(points.rows());
        for (std::size_t row = 0; row < outcomes.size(); ++row) {
            outcomes[row] = points(row, 0) +
                            (drawn.back()[row] == noisy ? std::sqrt(5.0) : 1) * random.normal();
        }
        ArmComparison const comparison(points, {}, drawn.back(), outcomes, Adjustment::curved);
        std::vector<detail::DrawTally> tallies;
        for (std::size_t draw = 0; draw < 19; ++draw) {
            tallies.push_back(comparison.tally(drawn[(round * 19 + draw) % (drawn.size() - 1)]));
        }
        rejections += comparison.by_draws(tallies).p_value <= 0.05 ? 1 : 0;
    }
    CHECK(rejections < 0.056 * trials);
    CHECK(rejections > 0.035 * trials);
}

TEST_CASE("the lady tasting tea gets Fisher's p-value") {
    Labels const cups = {0, 0, 0, 0, 1, 1, 1, 1};
    CHECK(over_all_others({0, 0, 0, 0, 1, 1, 1, 1}, cups).p_value == Approx(2.0 / 70));
    CHECK(over_all_others({0, 0, 0, 1, 0, 1, 1, 1}, cups).p_value == Approx(34.0 / 70));
}

TEST_CASE("too few allocations give an interval without ends") {
    auto const found = over_all_others({1, 2, 3, 11, 12, 14}, {0, 0, 0, 1, 1, 1});
    CHECK(found.p_value == Approx(0.1));
    CHECK(std::isinf(found.low));
    CHECK(std::isinf(found.high));
}

TEST_CASE("an interval that ends at no effect ends at exactly 0") {
    Random random(3);
    Labels arms(16);
    std::fill(arms.begin() + 8, arms.end(), 1);
    int ends_at_zero = 0;
    for (int round = 0; round < 10; ++round) {
        std::vector<double> outcomes(arms.size());
        std::ranges::transform(arms, outcomes.begin(), [&](Part arm) {
            return random.uniform() < 0.3 + 0.4 * arm ? 1 : 0;
        });
        std::vector<Labels> drawn(199, arms);
        std::ranges::for_each(drawn, [&](Labels& each) { random.shuffle(each); });
        double const low = contrast_over({nullptr, 16, 0}, outcomes, arms, drawn).low;
        REQUIRE((low == 0 || std::abs(low) > 1e-4));
        ends_at_zero += low == 0 ? 1 : 0;
    }
    CHECK(ends_at_zero > 0);
}

TEST_CASE("no event in either arm does not prove that there is no effect") {
    auto const points = gaussian_points(30, 2, 1);
    auto const design = trial({2, 1});
    auto const found =
        effect(points, design, split(points, design).labels, std::vector<double>(30), {99})
            .contrasts.at(0);
    // With no event in n rows, Wilson's interval ends at 1.96² / (n + 1.96²).
    CHECK(found.low == Approx(-0.1611).margin(1e-4));
    CHECK(found.high == Approx(0.2775).margin(1e-4));
    CHECK(found.p_value == 1);
    CHECK(found.is_widened);
}

TEST_CASE("an allocation that is no draw gets Welch's interval if nothing is adjusted") {
    std::vector<double> const outcomes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    Labels const arms = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    auto const found = effect({nullptr, 10, 0}, {.method = "refined"}, arms, outcomes);
    // The standard error is 1, with 8 degrees of freedom.
    CHECK(found.draws == 0);
    CHECK(found.contrasts.at(0).low == Approx(5 - 2.306004));
    CHECK(found.contrasts.at(0).p_value == Approx(0.001052826));
}

TEST_CASE("restricted means and their errors are those of R's survival") {
    // By summary(survfit(Surv(time, 1 - censored) ~ arm), rmean = horizon) in survival 3.5.
    std::vector<double> const times = {3, 5, 5, 8, 10, 12, 12, 15, 20, 22,
                                       2, 6, 9, 9, 13, 16, 18, 18, 25, 30};
    std::vector<double> const censored = {0, 0, 1, 0, 1, 0, 0, 1, 0, 1,
                                          0, 1, 0, 1, 0, 1, 0, 0, 1, 0};
    Labels arms(20);
    std::fill(arms.begin() + 10, arms.end(), 1);
    auto const [horizon, arm, mean, error] =
        GENERATE(table<double, int, double, double>({{12, 0, 9.94285714286, 1.040223120269},
                                                     {12, 1, 10.6625, 0.966143671381},
                                                     {20, 0, 13.2342857143, 2.11263686396},
                                                     {20, 1, 15.3875, 1.87426391802}}));
    auto const values = detail::restricted_times(arms, times, censored, horizon);
    double sum = 0;
    double square = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        sum += arms[row] == arm ? values[row] : 0;
        square += arms[row] == arm ? std::pow(values[row] - mean, 2) : 0;
    }
    CHECK(sum / 10 == Approx(mean).epsilon(1e-10));
    CHECK(std::sqrt(square) / 10 == Approx(error).epsilon(1e-10));
    CHECK_THROWS_WITH(detail::restricted_times(arms, times, censored, 23),
                      ContainsSubstring("followed only up to 22"));
}

TEST_CASE("a contrast is free of the other arms' outcomes, and Holm's p-values follow from all") {
    Random random(4);
    auto const points = gaussian_points(60, 2, 2);
    auto outcomes = outcomes_on(points, random);
    auto const design = trial({2, 1, 1});
    auto const labels = split(points, design).labels;
    auto const before = effect(points, design, labels, outcomes, {99}).contrasts.at(0);
    for (std::size_t row = 0; row < labels.size(); ++row) {
        outcomes[row] += labels[row] == 2 ? 50 + 3 * points(row, 0) : 0;
    }
    auto const after = effect(points, design, labels, outcomes, {99}).contrasts;
    CHECK(after[0].estimate == before.estimate);
    CHECK(after[0].p_value == before.p_value);
    CHECK(after[0].low == before.low);
    CHECK(after[1].p_adjusted == Approx(0.02));
    CHECK(after[0].p_adjusted == std::max(0.02, after[0].p_value));
}

TEST_CASE("adjustment removes the bias of dropouts that depend on the baseline") {
    Random random(5);
    auto const points = gaussian_points(400, 2, 3);
    auto outcomes = outcomes_on(points, random);
    auto const design = trial({1, 1});
    auto const labels = split(points, design).labels;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        outcomes[row] = labels[row] == 1 && points(row, 0) > 0.5 ? no_outcome : outcomes[row];
    }
    auto const estimate = [&](bool is_unadjusted) {
        return effect(points, design, labels, outcomes,
                      {.draws = 19, .is_unadjusted = is_unadjusted})
            .contrasts.at(0)
            .estimate;
    };
    CHECK(estimate(true) < -0.3);
    CHECK(std::abs(estimate(false)) < 0.1);
}

TEST_CASE("threads do not change the result") {
    Random random(6);
    auto const points = gaussian_points(30, 2, 2);
    auto const outcomes = outcomes_on(points, random);
    auto design = trial({2, 1, 1});
    design.method = GENERATE("nearly-random", "fair");
    auto const labels = split(points, design).labels;
    auto const alone = effect(points, design, labels, outcomes, {50}).contrasts.at(1);

    design.execution.threads = 3;
    auto const shared = effect(points, design, labels, outcomes, {50}).contrasts.at(1);
    CHECK(shared.p_value == alone.p_value);
    CHECK(shared.low == alone.low);
    CHECK(shared.high == alone.high);
}

TEST_CASE(
    "a large trial gets the draws' interval without them, unless few rows make its variance") {
    Random random(8);
    auto const points = gaussian_points(2000, 2, 4);
    auto outcomes = outcomes_on(points, random);
    auto const design = trial({2, 1});
    auto const labels = split(points, design).labels;
    auto const found = effect(points, design, labels, outcomes);
    auto const drawn = effect(points, design, labels, outcomes, {999}).contrasts.at(0);
    CHECK(found.draws == 0);
    CHECK(found.contrasts.at(0).estimate == drawn.estimate);
    CHECK(found.contrasts.at(0).high - drawn.estimate ==
          Approx(drawn.high - drawn.estimate).epsilon(0.08));
    outcomes.front() = 100;
    CHECK(effect(points, design, labels, outcomes).draws == 999);
}

TEST_CASE("an arm without two outcomes is refused") {
    Labels const labels = {0, 1, 0, 1};
    CHECK_THROWS_WITH(
        effect(gaussian_points(4, 1, 1), {}, labels, std::vector{1.0, 2.0, 3.0, no_outcome}),
        ContainsSubstring("part 1 has 1 outcomes"));
}

TEST_CASE("ten standard errors surprise more than three, however few the degrees of freedom") {
    auto const surprise_of = [](double errors, double freedom) {
        epitome::detail::DrawTally tally{.estimate = errors};
        tally.arms[0] = {.square = 1, .freedom = freedom};
        return tally.surprise(0);
    };
    CHECK(surprise_of(10, 1) > surprise_of(3, 1000));
    CHECK(surprise_of(3, 10) < surprise_of(3, 1000));
}

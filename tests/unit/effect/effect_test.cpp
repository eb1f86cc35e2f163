#include "epitome/effect/effect.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/split/generators.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

constexpr double no_outcome = std::numeric_limits<double>::quiet_NaN();

struct Moments {
    double rows = 0;
    double mean = 0;
    double variance_of_mean = 0;
};

Moments moments_of(std::vector<double> const& outcomes, LabelsView labels, Part arm) {
    std::vector<double> own;
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        if (labels[row] == arm && !std::isnan(outcomes[row])) {
            own.push_back(outcomes[row]);
        }
    }
    auto const rows = static_cast<double>(own.size());
    Moments moments{rows, std::reduce(own.begin(), own.end()) / rows};
    for (double const value : own) {
        moments.variance_of_mean +=
            std::pow(value - moments.mean, 2) / (rows * std::max(1.0, rows - 1));
    }
    return moments;
}

/// The test as its header words it, row by row.
double plain_p_value(std::vector<double> outcomes, Labels const& labels, Part arm, double effect,
                     std::vector<Labels> const& drawn) {
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        outcomes[row] -= labels[row] == arm ? effect : 0;
    }
    auto const given = outcomes;
    auto const a = moments_of(given, labels, 0);
    auto const b = moments_of(given, labels, arm);
    double const pooled = (a.rows * a.mean + b.rows * b.mean) / (a.rows + b.rows);
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        if (labels[row] != 0 && labels[row] != arm) {
            outcomes[row] += pooled - moments_of(given, labels, labels[row]).mean;
        }
    }
    auto const welch = [&](Labels const& parts) {
        auto const control = moments_of(outcomes, parts, 0);
        auto const treated = moments_of(outcomes, parts, arm);
        return std::abs(treated.mean - control.mean) /
               std::sqrt(control.variance_of_mean + treated.variance_of_mean);
    };
    auto const as_extreme = std::ranges::count_if(
        drawn, [&](Labels const& parts) { return !(welch(parts) < welch(labels) - 1e-9); });
    return static_cast<double>(1 + as_extreme) / static_cast<double>(1 + drawn.size());
}

Contrast contrast_over(std::vector<double> const& outcomes, Labels const& labels, Part arm,
                       std::vector<Labels> const& drawn) {
    RandomisationTest const test(outcomes, labels);
    Matrix<double> tallies(drawn.size(), test.tally_size());
    for (std::size_t draw = 0; draw < drawn.size(); ++draw) {
        test.tally(drawn[draw], tallies.row(draw));
    }
    return test.contrast(arm, tallies);
}

std::vector<Labels> shuffles_of(Labels const& labels, std::size_t count, Random& random) {
    std::vector<Labels> drawn(count, labels);
    for (auto& each : drawn) {
        random.shuffle(each);
    }
    return drawn;
}

std::vector<Labels> all_others(Labels const& sorted) {
    std::vector<Labels> others;
    for (auto next = sorted; std::ranges::next_permutation(next).found;) {
        others.push_back(next);
    }
    return others;
}

std::vector<double> outcomes_on(Points points) {
    Random random(5);
    std::vector<double> outcomes(points.rows());
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        outcomes[row] = points(row, 0) - points(row, 1) + 0.3 * random.normal();
    }
    return outcomes;
}

}  // namespace

TEST_CASE("the p-value and the interval's ends are those of the test done row by row") {
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
        auto const arms = static_cast<Part>(2 + random.below(3));
        Labels labels(20 + random.below(20));
        std::vector<double> outcomes(labels.size());
        for (std::size_t row = 0; row < labels.size(); ++row) {
            labels[row] = row % 5 == 4 ? 0 : static_cast<Part>(row - row / 5) % arms;
            outcomes[row] = row == 7 ? no_outcome : 1000 + (1 + labels[row]) * random.normal();
        }
        auto const drawn = shuffles_of(labels, 199, random);
        auto const arm = static_cast<Part>(1 + random.below(arms - 1));
        auto const found = contrast_over(outcomes, labels, arm, drawn);
        auto const p_at = [&](double effect) {
            return plain_p_value(outcomes, labels, arm, effect, drawn);
        };
        REQUIRE(found.p_value == Approx(p_at(0)));
        REQUIRE(p_at(found.low + 1e-6) > 0.05);
        REQUIRE(p_at(found.low - 1e-6) <= 0.05);
        REQUIRE(p_at(found.high - 1e-6) > 0.05);
        REQUIRE(p_at(found.high + 1e-6) <= 0.05);
        REQUIRE((found.p_value > 0.05) == (found.low <= 0 && 0 <= found.high));
    }
}

TEST_CASE("the lady tasting tea gets Fisher's p-value") {
    Labels const cups = {0, 0, 0, 0, 1, 1, 1, 1};
    CHECK(contrast_over({0, 0, 0, 0, 1, 1, 1, 1}, cups, 1, all_others(cups)).p_value ==
          Approx(2.0 / 70));
    CHECK(contrast_over({0, 0, 0, 1, 0, 1, 1, 1}, cups, 1, all_others(cups)).p_value ==
          Approx(34.0 / 70));
}

TEST_CASE("too few allocations give an interval without ends") {
    Labels const labels = {0, 0, 0, 1, 1, 1};
    auto const found = contrast_over({1, 2, 3, 11, 12, 14}, labels, 1, all_others(labels));
    CHECK(found.p_value == Approx(0.1));
    CHECK(std::isinf(found.low));
    CHECK(std::isinf(found.high));
}

TEST_CASE("no event in either arm does not prove that there is no effect") {
    Labels labels(30);
    std::fill(labels.begin() + 20, labels.end(), 1);
    Random random(2);
    auto const found =
        contrast_over(std::vector<double>(30), labels, 1, shuffles_of(labels, 99, random));
    // With no event in n rows, Wilson's interval ends at 1.96² / (n + 1.96²).
    CHECK(found.low == Approx(-0.1611).margin(1e-4));
    CHECK(found.high == Approx(0.2775).margin(1e-4));
    CHECK(found.p_value == 1);
    CHECK(found.is_widened);
}

TEST_CASE("a balanced design gives a narrower interval than a random one") {
    auto const points = gaussian_points(60, 2, 1);
    auto const outcomes = outcomes_on(points);
    auto const width = [&](std::string const& method) {
        SplitOptions const design{.method = method, .seed = 3};
        auto const found =
            effect(points, design, split(points, design).labels, outcomes, {199}).contrasts.at(0);
        return found.high - found.low;
    };
    CHECK(width("fair") < 0.5 * width("random"));
}

TEST_CASE("threads and shares of the draws do not change the result") {
    auto const points = gaussian_points(30, 2, 2);
    auto const outcomes = outcomes_on(points);
    SplitOptions design{.shares = {2, 1, 1}, .execution = {1}};
    auto const labels = split(points, design).labels;
    auto const alone = effect(points, design, labels, outcomes, {50}).contrasts.at(1);

    design.execution.threads = 3;
    std::vector<double> all;
    auto const gather = [&](std::vector<double> const& own) {
        all.insert(all.begin(), own.begin(), own.end());
        return all;
    };
    Contrast shared;
    for (std::size_t index = 0; index < 3; ++index) {
        shared = effect(points, design, labels, outcomes, {50, {index, 3, gather}}).contrasts.at(1);
    }
    CHECK(shared.p_value == alone.p_value);
    CHECK(shared.low == alone.low);
    CHECK(shared.high == alone.high);
}

TEST_CASE("a design that cannot be drawn again, and an arm without outcomes, are refused") {
    auto const points = gaussian_points(8, 1, 1);
    Labels const labels = {0, 1, 0, 1, 0, 1, 0, 1};
    std::vector<double> outcomes = {1, 2, 3, 4, 5, 6, 7, 8};
    CHECK_THROWS_WITH(effect(points, {.method = "refined"}, labels, outcomes),
                      ContainsSubstring("same chance"));
    CHECK_THROWS_WITH(effect(points, {.fixed = labels}, labels, outcomes),
                      ContainsSubstring("extended"));
    outcomes[1] = outcomes[3] = outcomes[5] = no_outcome;
    CHECK_THROWS_WITH(effect(points, {}, labels, outcomes),
                      ContainsSubstring("part 1 has 1 outcomes"));
}

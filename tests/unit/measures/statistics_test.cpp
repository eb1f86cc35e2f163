#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "epitome/core/random.hpp"
#include "samples.hpp"
#include "score/measures/divergences.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::samples;

namespace {

/// Standard normal rows, with the second half moved along the first column.
Matrix<float> shifted_halves(std::size_t rows, std::size_t columns, float shift) {
    auto points = gaussian_points(rows, columns, 1);
    for (auto row = rows / 2; row < rows; ++row) {
        points(row, 0) += shift;
    }
    return points;
}

/// Halves on [0, 1] whose densities are 3/2 and 1/2 on the two sides of the middle, mirrored.
Matrix<float> stepped_halves(std::size_t rows) {
    Matrix<float> points(rows, 1);
    for (std::size_t row = 0; row < rows / 2; ++row) {
        double const quantile = (2 * static_cast<double>(row) + 1) / static_cast<double>(rows);
        points(row, 0) = static_cast<float>(std::max(quantile / 1.5, 2 * quantile - 1));
        points(rows / 2 + row, 0) = 1 - points(row, 0);
    }
    return points;
}

}  // namespace

TEST_CASE("the divergences of two shifted Gaussians approach their closed forms") {
    constexpr double shift = 0.8;
    auto const points = shifted_halves(200'000, 1, shift);
    auto const result =
        score(points, halves(points.rows()), {.measures = {"kl", "renyi", "bhattacharyya"}});
    CHECK(result.at("kl").value == Approx(shift * shift / 2).epsilon(0.1));
    CHECK(result.at("renyi").value == Approx(shift * shift).epsilon(0.1));
    CHECK(result.at("bhattacharyya").value == Approx(shift * shift / 8).epsilon(0.1));
}

TEST_CASE("the divergences of two step densities approach their closed forms") {
    auto const points = stepped_halves(400'000);
    auto const result =
        score(points, halves(points.rows()),
              {.measures = {"hmp_divergence", "kl", "jensen_shannon", "renyi", "bhattacharyya"}});
    // The kernel blurs the step, over about a tenth of the range.
    auto const near = [](double value) { return Approx(value).epsilon(0.13); };
    CHECK(result.at("hmp_divergence").value == near(4.0 / 3));
    CHECK(result.at("kl").value == near(std::log(3) / 2));
    CHECK(result.at("jensen_shannon").value == near(0.75 * std::log(1.5) + 0.25 * std::log(0.5)));
    CHECK(result.at("renyi").value == near(std::log(7.0 / 3)));
    CHECK(result.at("bhattacharyya").value == near(-std::log(std::sqrt(0.75))));
}

TEST_CASE("jensen_shannon nears log 2 for parts that are far apart") {
    auto const points = shifted_halves(4000, 2, 100);
    CHECK(measure("jensen_shannon", points, halves(4000)).value ==
          Approx(std::numbers::ln2).epsilon(0.01));
}

TEST_CASE("kl equals its definition on kernel densities") {
    auto const points = rounded(mixture_points(300, 3, 2, 1));
    auto const labels = split_by("random", points, {1, 2});
    double const bandwidth = detail::kernel_bandwidth(points);
    std::vector<double> p;
    std::vector<double> q;
    for (std::size_t a = 0; a < 300; ++a) {
        std::vector<double> sums(2);
        for (std::size_t b = 0; b < 300; ++b) {
            sums[labels[b]] += std::exp(-std::pow(distance(points, a, b) / bandwidth, 2) / 2);
        }
        p.push_back((sums[0] / 100 + 1.0 / 300) / (sums[0] + sums[1] + 1));
        q.push_back((sums[1] / 200 + 1.0 / 300) / (sums[0] + sums[1] + 1));
    }
    double const p_mass = std::reduce(p.begin(), p.end());
    double const q_mass = std::reduce(q.begin(), q.end());
    double expected = 0;
    for (std::size_t row = 0; row < 300; ++row) {
        expected += p[row] / p_mass * std::log(p[row] / p_mass / (q[row] / q_mass));
    }
    CHECK(measure("kl", points, labels).by_part[0] == Approx(expected).epsilon(1e-4));
}

TEST_CASE("the divergences see a shift in a wide table") {
    auto const labels = halves(1000);
    CHECK(measure("kl", shifted_halves(1000, 32, 1.5), labels).value >
          1.2 * measure("kl", shifted_halves(1000, 32, 0), labels).value);
}

TEST_CASE("both tests reject parts that differ, on short and on long tables") {
    auto const rows = GENERATE(400U, 12'000U);
    auto const points = shifted_halves(rows, 2, 1);
    CHECK(measure("energy_test", points, halves(rows)).value == Approx(1.0 / 200));
    auto const runs = measure("friedman_rafsky", points, halves(rows));
    CHECK(runs.value < -3);
    CHECK(runs.exact() == (rows == 400));
    CHECK(measure("friedman_rafsky", points, split_by("hmp", points)).value > 5);
}

TEST_CASE("the energy test gives random splits uniform p-values") {
    auto const rows = GENERATE(100U, 1500U);
    auto const points = mixture_points(rows, 3, 2, 1);
    constexpr int trials = 40;
    std::vector<double> values;
    values.reserve(trials);
    for (int seed = 0; seed < trials; ++seed) {
        values.push_back(
            measure("energy_test", points, split_by("random", points, {5, 3, 1}, seed)).value);
    }
    std::ranges::sort(values);
    for (int rank = 0; rank < trials; ++rank) {
        // Kolmogorov's bound at the 1% level.
        CHECK(values[rank] == Approx((rank + 0.5) / trials).margin(1.63 / std::sqrt(trials)));
    }
}

TEST_CASE("over all splits of a small table, friedman_rafsky has mean 0 and variance 1") {
    auto const points = gaussian_points(8, 3, 4);
    Labels labels = {0, 0, 0, 0, 1, 1, 1, 2};
    double count = 0;
    double sum = 0;
    double squares = 0;
    do {
        double const value = measure("friedman_rafsky", points, labels).value;
        ++count;
        sum += value;
        squares += value * value;
    } while (std::ranges::next_permutation(labels).found);
    CHECK(sum / count == Approx(0).margin(1e-9));
    CHECK(squares / count == Approx(1));
}

TEST_CASE("on a line, friedman_rafsky is the Wald-Wolfowitz runs test") {
    Matrix<float> const points({0, 1, 3, 6, 10, 15, 21, 28, 36, 45}, 10, 1);
    Labels const labels = {0, 0, 1, 1, 1, 0, 1, 1, 1, 0};
    double const runs = 5;
    double const mean = 2.0 * 4 * 6 / 10 + 1;
    CHECK(measure("friedman_rafsky", points, labels).value ==
          Approx((runs - mean) / std::sqrt((mean - 1) * (mean - 2) / 9)));
}

TEST_CASE("equal rows sorted by part do not mislead friedman_rafsky") {
    CHECK(std::abs(
              measure("friedman_rafsky", rounded(uniform_points(2000, 2, 1)), halves(2000)).value) <
          4);
}

TEST_CASE("generated tables have the stated moments, and follow their seed") {
    auto const mean_power = [](Matrix<float> const& points, int power) {
        double sum = 0;
        for (float const value : points.values()) {
            sum += std::pow(value, power);
        }
        return sum / static_cast<double>(points.values().size());
    };
    CHECK(mean_power(gaussian_points(10'000, 4, 1), 1) == Approx(0).margin(0.02));
    CHECK(mean_power(gaussian_points(10'000, 4, 1), 4) == Approx(3).margin(0.2));
    CHECK(mean_power(uniform_points(10'000, 4, 1), 2) == Approx(1.0 / 3).margin(0.01));
    CHECK(mean_power(mixture_points(200, 1000, 3, 1), 2) == Approx(9.6).margin(1.5));
    CHECK(mixture_points(50, 2, 3, 1) == mixture_points(50, 2, 3, 1));
    CHECK_FALSE(mixture_points(50, 2, 3, 1) == mixture_points(50, 2, 3, 2));
    CHECK_THROWS_AS(mixture_points(50, 2, 0, 1), InputError);
}

#include "epitome/split/score.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include <hwy/targets.h>

#include "epitome/core/random.hpp"
#include "samples.hpp"
#include "score/coded_score.hpp"
#include "score/measures/energy.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::samples;

namespace {

/// −w'Dw over its expected value, where w is the part's distribution less the table's.
double plain_energy_ratio(Points points, Labels const& labels, Part part) {
    auto const rows = static_cast<double>(labels.size());
    auto const size = static_cast<double>(std::ranges::count(labels, part));
    auto const weight = [&](std::size_t row) {
        return (labels[row] == part ? 1 / size : 0) - 1 / rows;
    };
    double energy = 0;
    double all = 0;
    for (std::size_t a = 0; a < labels.size(); ++a) {
        for (std::size_t b = 0; b < labels.size(); ++b) {
            energy -= weight(a) * weight(b) * distance(points, a, b);
            all += distance(points, a, b);
        }
    }
    return energy / (all / (rows * (rows - 1)) * (1 / size - 1 / rows));
}

double plain_hausdorff(Points points, Labels const& labels) {
    int const parts = std::ranges::max(labels) + 1;
    double sum = 0;
    for (std::size_t a = 0; a < labels.size(); ++a) {
        std::vector<double> nearest(parts, std::numeric_limits<double>::infinity());
        for (std::size_t b = 0; b < labels.size(); ++b) {
            nearest[labels[b]] = std::min(nearest[labels[b]], distance(points, a, b));
        }
        sum += std::accumulate(nearest.begin(), nearest.end(), 0.0) /
               static_cast<double>(std::ranges::count(labels, labels[a]));
    }
    return sum / (parts * (parts - 1));
}

std::vector<double> values_of(Score const& result) {
    std::vector<double> values;
    for (auto const& measurement : result.measurements) {
        values.insert(values.end(), {measurement.value, measurement.standard_error});
    }
    return values;
}

}  // namespace

TEST_CASE("energy_ratio and hausdorff equal their definitions") {
    auto const columns = GENERATE(1U, 3U, 19U);
    auto const shares = GENERATE(std::vector<double>{1, 1}, std::vector<double>{70, 20, 9, 1});
    auto const smooth = mixture_points(331, columns, 3, columns);
    for (auto const& points : {smooth, rounded(smooth)}) {
        auto const labels = split_by("hmp", points, shares);
        auto const energy = measure("energy_ratio", points, labels);
        CHECK(energy.exact());
        for (Part part = 0; part < std::ssize(shares); ++part) {
            CHECK(energy.by_part.at(part) ==
                  Approx(plain_energy_ratio(points, labels, part)).margin(1e-6));
        }
        CHECK(energy.value == std::ranges::max(energy.by_part));
        CHECK(measure("hausdorff", points, labels).value ==
              Approx(plain_hausdorff(points, labels)));
    }
}

TEST_CASE("energy_ratio keeps four digits where it is tiny") {
    auto const points = gaussian_points(3000, 1, 1);
    auto const labels = split_by("hmp", points);
    double const expected = plain_energy_ratio(points, labels, 0);
    REQUIRE(expected < 0.01);
    CHECK(measure("energy_ratio", points, labels).value == Approx(expected).epsilon(1e-4));
}

TEST_CASE("over all splits of a small table, a part's energy ratio averages 1") {
    auto const points = gaussian_points(7, 2, 1);
    Labels labels = {0, 0, 1, 1, 1, 1, 1};
    double sum = 0;
    do {
        sum += measure("energy_ratio", points, labels).by_part[0];
    } while (std::ranges::next_permutation(labels).found);
    CHECK(sum / 21 == Approx(1));
}

TEST_CASE("random projections estimate the energy ratio within their stated error") {
    auto const columns = GENERATE(1U, 2U, 8U);
    auto const points = mixture_points(3000, columns, 3, 5);
    auto const labels = split_by("hmp", points, {2, 1});
    detail::Splits const splits{points, {labels}, {2000, 1000}};
    auto const estimate = energy_ratio(splits, projected_energy_sums(splits, 256));
    double const exact = measure("energy_ratio", points, labels).value;
    CHECK(estimate.values[0] == Approx(exact).epsilon(1e-3).margin(4 * estimate.standard_error));
    CHECK(estimate.standard_error < 0.08 * exact);
    CHECK_THAT(estimate.sample, ContainsSubstring("256 random projections"));
}

TEST_CASE("codes give the figures of the indicators that they stand for") {
    constexpr std::size_t rows = 600;
    std::vector<double> const shares = {0.5, 0.25, 0.25};
    LevelColumn const place{1, 2};
    auto coded = gaussian_points(rows, 3, 1);
    Matrix<float> written(rows, 5);
    Labels labels(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        std::size_t const level = row % 4 == 3 ? 0 : row % 4;
        coded(row, 1) = static_cast<float>(level) * LevelColumn::step;
        written(row, 0) = coded(row, 0);
        written(row, 4) = coded(row, 2);
        for (std::size_t k = 0; k < shares.size(); ++k) {
            written(row, 1 + k) =
                static_cast<float>(place.weight * ((k == level ? 1 : 0) - shares[k]) /
                                   std::sqrt(shares[k] * (1 - shares[k])));
        }
        labels[row] = row % 8 < 3 ? 1 : 0;
    }
    auto const energy_of = [](detail::Splits const& splits) {
        return energy_ratio(splits, projected_energy_sums(splits, 32)).values[0];
    };
    CHECK(energy_of({.points = coded,
                     .labelings = {labels},
                     .sizes = {375, 225},
                     .coded = {{place, shares}}}) ==
          Approx(energy_of({written, {labels}, {375, 225}})));
    CHECK(detail::coded_score(coded, {&place, 1}, labels, {{"mean_gap"}})->at("mean_gap").value ==
          Approx(measure("mean_gap", written, labels).value));
    CHECK(!detail::coded_score(coded, {&place, 1}, labels, {{"energy_ratio"}}));
    CHECK(!detail::coded_score(coded, {&place, 1}, labels, {{"hausdorff"}}));
}

TEST_CASE("a sampled measure says so, and lies within its stated error of the exact one") {
    auto points = mixture_points(30'000, 8, 4, 1);
    if (GENERATE(false, true)) {  // With long tails.
        std::ranges::transform(points.values(), points.values().begin(),
                               [](float x) { return std::exp(x); });
    }
    auto const labels = split_by("random", points, {4, 1});
    ScoreOptions options{.measures = {"hausdorff", "jensen_shannon"}};
    auto const sampled = score(points, labels, options);
    options.exact = true;
    for (auto const& exact : score(points, labels, options).measurements) {
        auto const& estimate = sampled.at(exact.name);
        CHECK(exact.exact());
        CHECK_THAT(estimate.sample, ContainsSubstring("of 30000 rows"));
        CHECK(std::abs(estimate.value - exact.value) < 4 * estimate.standard_error);
        CHECK(estimate.standard_error < 0.05 * exact.value);
    }
}

TEST_CASE("mean_gap is in standard deviations, and ignores constant columns") {
    // The second column has the mean 1003 and the variance 5.
    Matrix<float> const points({0.1F, 1000, 0.1F, 1002, 0.1F, 1004, 0.1F, 1006}, 4, 2);
    auto const gap = measure("mean_gap", points, Labels{0, 1, 1, 1});
    CHECK(gap.value == Approx(3 / std::sqrt(5)));
    CHECK(gap.by_part[1] == Approx(1 / std::sqrt(5)));
}

TEST_CASE("the random baseline is worse than HMP, and changes no value") {
    auto const points = gaussian_points(1000, 2, 3);
    auto const labels = split_by("hmp", points, {1, 1, 1});
    auto const alone = score(points, labels, {.measures = measure_names()});
    auto const beside =
        score(points, labels, {.measures = measure_names(), .random_baseline = true});
    CHECK(values_of(alone) == values_of(beside));
    CHECK_FALSE(alone.at("kl").random);
    for (auto const& measurement : beside.measurements) {
        INFO(measurement.name);
        bool const higher_is_better =
            measurement.name == "energy_test" || measurement.name == "friedman_rafsky";
        CHECK((measurement.value > measurement.random.value()) == higher_is_better);
    }
}

TEST_CASE("scores have the same bits for any threads and vector target") {
    auto const points = mixture_points(700, 5, 3, 2);
    auto const labels = split_by("hmp", points, {3, 2, 1});
    ScoreOptions options{.measures = measure_names(), .execution = {.threads = 1}};
    auto const expected = values_of(score(points, labels, options));
    options.execution.threads = 3;
    for (auto const target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        CHECK(values_of(score(points, labels, options)) == expected);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("every measure is finite on degenerate tables") {
    auto outlier = gaussian_points(40, 2, 1);
    outlier(7, 1) = 1e12F;
    auto tiny = gaussian_points(40, 2, 1);
    std::ranges::transform(tiny.values(), tiny.values().begin(),
                           [](float x) { return x * 1e-30F; });
    for (auto const& points : {Matrix<float>(40, 0), Matrix<float>(40, 3, 2.5F), outlier, tiny,
                               gaussian_points(2, 1, 1), gaussian_points(3, 500, 1)}) {
        Labels singletons(points.rows());
        std::iota(singletons.begin(), singletons.end(), 0);
        for (auto const& labels : {halves(points.rows()), singletons}) {
            auto const result =
                score(points, labels, {.measures = measure_names(), .random_baseline = true});
            for (auto const& measurement : result.measurements) {
                INFO(measurement.name << " on " << points.rows() << " x " << points.columns());
                CHECK(std::isfinite(measurement.value + *measurement.random));
                CHECK(std::isfinite(measurement.standard_error));
            }
        }
    }
}

TEST_CASE("parts that are copies of each other are perfect") {
    auto points = gaussian_points(200, 3, 1);
    std::copy_n(points.values().begin(), 300, points.values().begin() + 300);
    for (auto const* name : {"energy_ratio", "mean_gap", "hausdorff", "hmp_divergence", "kl",
                             "jensen_shannon", "renyi", "bhattacharyya"}) {
        CHECK(measure(name, points, halves(200)).value == Approx(0).margin(1e-9));
    }
}

TEST_CASE("score refuses what is not a split, and names the cause") {
    auto points = gaussian_points(3, 1, 1);
    CHECK_THROWS_WITH(score(points, Labels{0, 1}), ContainsSubstring("2 labels for 3 rows"));
    CHECK_THROWS_WITH(score(points, Labels{0, 0, 0}), ContainsSubstring("at least two parts"));
    CHECK_THROWS_WITH(score(points, Labels{0, 2, 2}), ContainsSubstring("part 1 has no rows"));
    CHECK_THROWS_WITH(score(points, Labels{0, -1, 1}), ContainsSubstring("row 1 is in part -1"));
    CHECK_THROWS_WITH(measure("hausdorf", points, halves(3)), ContainsSubstring("'hausdorff'"));
    points(1, 0) = std::numeric_limits<float>::quiet_NaN();
    CHECK_THROWS_WITH(score(points, halves(3)), ContainsSubstring("finite"));

    Labels singletons(10'001);
    std::iota(singletons.begin(), singletons.end(), 0);
    auto const many = uniform_points(singletons.size(), 1, 1);
    CHECK_THROWS_WITH(score(many, singletons), ContainsSubstring("at most 10000 parts"));
    CHECK(measure("mean_gap", many, singletons).value == Approx(std::sqrt(3)).epsilon(0.02));
}

TEST_CASE("score reports rising progress, and stops when the report throws") {
    auto const points = gaussian_points(500, 2, 1);
    std::vector<double> shares;
    ScoreOptions options{.measures = measure_names()};
    options.execution = {1, [&](double share) { shares.push_back(share); }};
    CHECK(score(points, halves(500), options).sizes == std::vector<std::size_t>{250, 250});
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == Approx(1).margin(0.01));
    options.execution.on_progress = [](double) { throw std::runtime_error("stop"); };
    CHECK_THROWS_WITH(score(points, halves(500), options), "stop");
}

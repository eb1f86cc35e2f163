#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "sample/frame_draw.hpp"
#include "sample/pivotal.hpp"
#include "sample/slot_draw.hpp"
#include "support/catch.hpp"

namespace epitome::detail {
namespace {

Matrix<float> random_points(std::size_t rows, Random& random) {
    Matrix<float> points(rows, 2);
    std::ranges::generate(points.values(), [&] { return static_cast<float>(random.normal()); });
    return points;
}

/// The mean square of the counts' errors, over the binomial's. It is near 1 if the chances hold.
double scatter_of(std::span<double const> counts, std::span<double const> chances, double draws) {
    double sum = 0;
    double open = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        double const due = draws * chances[i];
        if (chances[i] == 1) {
            CHECK(counts[i] == draws);
        } else {
            sum += (counts[i] - due) * (counts[i] - due) / (due * (1 - chances[i]));
            ++open;
        }
    }
    return sum / open;
}

/// Makes the largest certain, one at a time.
std::vector<double> plain_chances(std::vector<double> const& measures, double size) {
    auto sorted = measures;
    std::ranges::sort(sorted);
    while (size * sorted.back() > std::accumulate(sorted.begin(), sorted.end(), 0.0)) {
        sorted.pop_back();
        --size;
    }
    double const factor = size / std::accumulate(sorted.begin(), sorted.end(), 0.0);
    auto chances = measures;
    std::ranges::transform(chances, chances.begin(),
                           [&](double measure) { return std::min(1.0, factor * measure); });
    return chances;
}

}  // namespace

TEST_CASE("rounding nearby keeps each amount's mean, and the sum of each stratum to within one") {
    constexpr std::size_t rows = 60;
    constexpr int draws = 4000;
    Random random(1);
    auto const points = random_points(rows, random);
    std::vector<double> amounts(rows);
    std::vector<std::int32_t> strata(rows);
    std::ranges::generate(amounts, [&] { return 3 * random.uniform(); });
    std::ranges::generate(strata, [&] { return random.below(4); });
    std::vector<double> bias(rows);
    double worst = 0;
    for (int draw = 0; draw < draws; ++draw) {
        auto rounded = amounts;
        round_nearby(points, strata, random, rounded);
        std::vector<double> errors(5);
        for (std::size_t i = 0; i < rows; ++i) {
            double const error = std::floor(rounded[i]) - amounts[i];
            bias[i] += error / draws;
            errors[strata[i]] += error;
            errors.back() += error;
            worst = std::max(worst, std::abs(error));
        }
        std::ranges::for_each(errors, [&](double e) { worst = std::max(worst, std::abs(e)); });
    }
    CHECK(worst < 1);
    // Four standard errors.
    CHECK(std::ranges::all_of(bias, [](double b) { return std::abs(b) < 2 / std::sqrt(draws); }));
}

TEST_CASE("chances given the size have that sum, and their mean over both sizes is the chance") {
    std::vector const chances = GENERATE(std::vector{0.999, 0.001, 0.3, 1.0, 0.95},
                                         std::vector{0.2}, std::vector{0.9, 0.9, 0.9});
    double const sum = std::accumulate(chances.begin(), chances.end(), 0.0);
    auto fewer = chances;
    auto more = chances;
    condition_on_size(fewer, static_cast<std::size_t>(sum));
    condition_on_size(more, static_cast<std::size_t>(sum) + 1);
    CHECK(std::accumulate(more.begin(), more.end(), 0.0) == Approx(std::ceil(sum)));
    for (std::size_t i = 0; i < chances.size(); ++i) {
        CHECK(fewer[i] > -1e-12);
        CHECK(more[i] < 1 + 1e-12);
        CHECK(std::lerp(fewer[i], more[i], sum - std::floor(sum)) == Approx(chances[i]));
    }
}

TEST_CASE("a draw has its size and its chances, also where most units are thinned or taken") {
    constexpr std::size_t rows = 400;
    constexpr int draws = 500;
    std::size_t const size = GENERATE(8, 60, 330);
    std::string const method = GENERATE("fair", "random");
    CAPTURE(size, method);
    Random random(size);
    RowBatch batch{.numbers = std::vector<Row>(rows), .own_points = random_points(rows, random)};
    std::iota(batch.numbers.begin(), batch.numbers.end(), 0);
    for (std::size_t i = 0; i < rows; ++i) {
        batch.order.push_back(std::exp(batch.own_points(i, 0)));
        batch.strata.push_back(i < 30 ? 1 : 0);
    }
    EncodedRows units(batch, {.features = 2, .has_strata = true, .has_order = true});
    units.stratum_rows = {rows - 30, 30};
    auto const pass = [&](auto const& visit) {
        for (std::size_t i = 0; i < rows; ++i) {
            visit({batch.strata[i], batch.order[i]});
        }
    };
    constexpr double slight = 0.01;
    Chances const chances(pass, std::vector{size}, 2, std::ranges::max(batch.order), slight, {});
    auto const expected = plain_chances(batch.order, static_cast<double>(size));
    double const due = std::accumulate(expected.begin(), expected.begin() + 30, 0.0);

    std::vector<double> counts(rows);
    int faults = 0;
    for (std::uint64_t seed = 0; seed < draws; ++seed) {
        auto const drawn = draw_units(
            units, chances, {.method = method, .seed = seed, .effort = 1, .execution = {1}});
        double held = 0;
        for (auto const [row, chance] : drawn) {
            ++counts[row];
            held += batch.strata[row];
            faults += std::abs(chance - expected[row]) > 1e-9 ? 1 : 0;
        }
        faults += drawn.size() != size || std::abs(held - due) >= 1 ? 1 : 0;
    }
    CHECK(faults == 0);
    CHECK(scatter_of(counts, expected, draws) == Approx(1).margin(0.3));
    double of_slight = 0;
    for (std::size_t i = 0; i < rows; ++i) {
        of_slight += expected[i] < slight ? counts[i] / draws - expected[i] : 0;
    }
    CHECK(std::abs(of_slight) < 0.1);
}

}  // namespace epitome::detail

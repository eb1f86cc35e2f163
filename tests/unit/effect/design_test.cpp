/// The designs of `allocate`: its one-step draw and its coin.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "epitome/split/generators.hpp"
#include "epitome/split/split.hpp"
#include "split/methods/design/biased_coin.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

SplitOptions allocation(std::vector<double> shares, std::uint64_t seed) {
    return {.shares = std::move(shares),
            .method = "nearly-random",
            .seed = seed,
            .execution = {1},
            .is_allocation = true};
}

/// The largest distance of a row's frequency in a part from its share, in standard errors.
template <class Draw>
double worst_chance(std::vector<double> const& shares, std::size_t rows, Draw const& draw) {
    constexpr int seeds = 2000;
    Matrix<double> counts(rows, shares.size());
    for (int seed = 0; seed < seeds; ++seed) {
        auto const labels = draw(seed);
        for (std::size_t row = 0; row < rows; ++row) {
            ++counts(row, labels[row]);
        }
    }
    double worst = 0;
    for (std::size_t i = 0; i < counts.values().size(); ++i) {
        double const share = shares[i % shares.size()] / std::reduce(shares.begin(), shares.end());
        worst = std::max(worst, std::abs(counts.values()[i] - seeds * share) /
                                    std::sqrt(seeds * share * (1 - share)));
    }
    return worst;
}

/// The squared difference of the two arms' means over that of a shuffle, in the mean of 30 draws.
template <class Draw>
double imbalance_left(Points points, Draw const& draw) {
    double sum = 0;
    for (int seed = 0; seed < 30; ++seed) {
        auto const labels = draw(seed);
        for (std::size_t j = 0; j < points.columns(); ++j) {
            double gap = 0;
            for (std::size_t row = 0; row < labels.size(); ++row) {
                gap += (2.0 * labels[row] - 1) * points(row, j);
            }
            sum += gap * gap;
        }
    }
    return sum / 30 / static_cast<double>(points.values().size());
}

}  // namespace

TEST_CASE("each row has the shares as its chances, also an outlier, and with odd rows and strata") {
    auto const shares = GENERATE(std::vector<double>{1, 1}, std::vector<double>{2, 1, 1},
                                 std::vector<double>{7, 3});
    std::size_t const rows = GENERATE(1, 5, 43);
    auto points = gaussian_points(rows, 2, 1);
    points(0, 0) = 8;
    std::vector<std::int32_t> strata(rows);
    std::fill(strata.begin() + std::ssize(strata) / 3, strata.end(), 1);
    CHECK(worst_chance(shares, rows, [&](int seed) {
              auto options = allocation(shares, seed);
              options.strata = strata;
              return split(points, options).labels;
          }) < 4);
}

TEST_CASE("a small trial keeps all its allocations, and a larger one never repeats") {
    auto const distinct = [](std::size_t rows, int seeds) {
        auto const points = gaussian_points(rows, 1, 2);
        std::set<Labels> seen;
        for (int seed = 0; seed < seeds; ++seed) {
            seen.insert(split(points, allocation({1, 1}, seed)).labels);
        }
        return seen.size();
    };
    CHECK(distinct(8, 1000) == 70);
    CHECK(distinct(40, 200) == 200);
}

TEST_CASE("one draw and the coin each leave a small share of a shuffle's imbalance") {
    auto const points = gaussian_points(200, 3, 3);
    CHECK(imbalance_left(points, [&](int seed) {
              return split(points, allocation({1, 1}, seed)).labels;
          }) < 0.1);
    detail::BiasedCoin const coin(points, allocation({1, 1}, 0));
    CHECK(imbalance_left(points,
                         [&](int seed) { return coin.draw(Labels(200, unassigned), seed); }) < 0.1);
}

TEST_CASE("the coin gives each arrival the shares as its chances") {
    auto const shares = GENERATE(std::vector<double>{1, 1}, std::vector<double>{2, 1},
                                 std::vector<double>{3, 2, 1});
    auto const points = gaussian_points(30, 2, 4);
    std::vector<std::int32_t> steps(30);
    std::iota(steps.begin(), steps.end(), 0);
    detail::BiasedCoin const coin(points, allocation(shares, 0));
    CHECK(worst_chance(shares, 30, [&](int seed) {
              return coin.draw(Labels(30, unassigned), seed, steps);
          }) < 4);
}

TEST_CASE("the coin keeps a group with its first row, and within the slack") {
    auto const points = gaussian_points(60, 2, 5);
    std::vector<std::int32_t> groups(60);
    for (std::size_t row = 0; row < groups.size(); ++row) {
        groups[row] = static_cast<std::int32_t>(row % 30);
    }
    Labels fixed(60, unassigned);
    fixed[0] = 1;
    for (int seed = 0; seed < 50; ++seed) {
        auto options = allocation({1, 1}, seed);
        options.groups = groups;
        options.fixed = fixed;
        options.slack = 1;
        auto const drawn = split(points, options);
        REQUIRE(drawn.labels[0] == 1);
        REQUIRE(std::ranges::equal(std::span(drawn.labels).first(30),
                                   std::span(drawn.labels).last(30)));
        REQUIRE(std::ranges::max(drawn.sizes) <= 32);
    }
}

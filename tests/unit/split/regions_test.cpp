#include "split/pieces/regions.hpp"

#include <utility>

#include "support/catch.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

constexpr std::size_t rows_of_long_table = 270'000;

/// The variance of how often a row is in part 1, over what equal chances give.
double dispersion_in_regions(Points points, SplitOptions options, double chance) {
    constexpr int seeds = 10;
    std::vector<double> counts(points.rows());
    options.effort = 1;
    for (options.seed = 0; std::cmp_less(options.seed, seeds); ++options.seed) {
        std::ranges::transform(counts, split(points, options).labels, counts.begin(), std::plus());
    }
    double squares = 0;
    for (double const count : counts) {
        squares += std::pow(count - seeds * chance, 2);
    }
    return squares / static_cast<double>(counts.size()) / (seeds * chance * (1 - chance));
}

}  // namespace

TEST_CASE("rows keep their equal chances in regions") {
    auto const points = gaussian_points(rows_of_long_table, 2, 1);
    SplitOptions options = {.shares = {9, 1}, .method = GENERATE("fair", "holdout")};
    REQUIRE(points.rows() > 4 * detail::region_rows(points.columns()));
    CHECK(dispersion_in_regions(points, options, 0.1) == Approx(1).margin(0.05));
}

TEST_CASE("regions meet the exact sizes of the whole, and nearly each stratum's share") {
    auto const points = gaussian_points(rows_of_long_table + 7, 2, 2);
    Codes strata(points.rows());
    for (std::size_t row = 0; row < strata.size(); ++row) {
        strata[row] = points(row, 0) > 0.5F ? 0 : static_cast<std::int32_t>(1 + row % 50);
    }
    SplitOptions const options = {.shares = {70, 29.9, 0.1}, .effort = 1, .strata = strata};
    auto const labels = split(points, options).labels;
    auto const sizes = part_sizes(points.rows(), options.shares);
    CHECK(sizes_of(labels) == sizes);
    Matrix<double> surplus(51, sizes.size());
    for (std::size_t row = 0; row < labels.size(); ++row) {
        for (std::size_t part = 0; part < sizes.size(); ++part) {
            surplus(strata[row], part) +=
                (std::cmp_equal(labels[row], part) ? 1 : 0) -
                static_cast<double>(sizes[part]) / static_cast<double>(labels.size());
        }
    }
    for (std::size_t stratum = 0; stratum < surplus.rows(); ++stratum) {
        CHECK(std::ranges::all_of(surplus.row(stratum), [](double x) { return std::abs(x) < 2; }));
    }
}

TEST_CASE("levels as codes are balanced as well as their indicators") {
    constexpr std::size_t rows = 3000;
    constexpr std::size_t columns = 4;
    constexpr std::size_t levels = 40;
    Matrix<float> codes(rows, columns);
    Matrix<float> indicators(rows, columns * levels);
    SplitOptions with_codes = {.shares = {4, 1}, .method = "fair"};
    Random random(3);
    for (std::size_t column = 0; column < columns; ++column) {
        with_codes.level_columns.push_back({column});
        for (std::size_t row = 0; row < rows; ++row) {
            auto const level = static_cast<std::size_t>(random.uniform() * levels);
            codes(row, column) = static_cast<float>(level) * LevelColumn::step;
            indicators(row, column * levels + level) = 1;
        }
    }
    double const written_out = energy_ratio(indicators, split(indicators, {{4, 1}, "fair"}).labels);
    CHECK(energy_ratio(indicators, split(codes, with_codes).labels) < 1.15 * written_out);
    CHECK(energy_ratio(indicators, split(codes, {{4, 1}, "fair"}).labels) > 1.15 * written_out);
}

// The models behind `holdout` against slow references, and what the method gains.
#include <limits>

#include "geometry/distances.hpp"
#include "score/validation.hpp"
#include "split/methods/holdout/models.hpp"
#include "support/catch.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

/// The prediction for `left_out` of kernel ridge regression on the other rows, by elimination.
template <class Kernel>
double refit_without(std::size_t left_out, Points truth, double penalty, Kernel kernel) {
    std::vector<std::size_t> rows(truth.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase(rows, left_out);
    std::size_t const size = rows.size();
    Matrix<double> system(size, size + 1);
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) {
            system(i, j) = kernel(rows[i], rows[j]) + (i == j ? penalty : 0);
        }
        system(i, size) = truth(rows[i], 0);
    }
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
        for (std::size_t i = 0; i < size; ++i) {
            double const factor = i == pivot ? 0 : system(i, pivot) / system(pivot, pivot);
            for (std::size_t j = 0; j <= size; ++j) {
                system(i, j) -= factor * system(pivot, j);
            }
        }
    }
    double prediction = 0;
    for (std::size_t i = 0; i < size; ++i) {
        prediction += kernel(left_out, rows[i]) * system(i, size) / system(i, i);
    }
    return prediction;
}

/// The root mean square over seeds of a k-NN model's test error less its leave-one-out error.
double estimate_miss(Points points, Target const& target, char const* method) {
    ModelOptions const model = {.execution = {1}};
    double const whole = knn_leave_one_out_error(points, target, model);
    constexpr int seeds = 60;
    double squares = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        auto const labels = split(points, {.shares = {4, 1},
                                           .method = method,
                                           .seed = seed,
                                           .effort = 2,
                                           .targets = {target}})
                                .labels;
        squares += std::pow(knn_validation_error(points, target, labels, 1, model) - whole, 2);
    }
    return std::sqrt(squares / seeds);
}

}  // namespace

TEST_CASE("the closed forms give what refitting without each row gives") {
    auto const points = gaussian_points(40, 3, 1);
    auto const truth = gaussian_points(40, 1, 2);
    auto const mean = detail::mean_point(points);
    double variance = 0;
    for (std::size_t row = 0; row < points.rows(); ++row) {
        variance += detail::squared_distance(points.row(row), mean) / (40 * 3);
    }
    auto const linear = [&](std::size_t a, std::size_t b) {
        constexpr double free_intercept = 1e6;
        return std::inner_product(points.row(a).begin(), points.row(a).end(), points.row(b).begin(),
                                  free_intercept);
    };
    auto const by_ridge = detail::Ridge(points, truth).predict(points, truth);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        CHECK(by_ridge(row, 0) ==
              Approx(refit_without(row, truth, detail::Ridge::penalty * variance, linear))
                  .margin(1e-3));
    }
}

TEST_CASE("neighbours and trees learn a step, and never from the row itself or its group") {
    auto const points = gaussian_points(400, 2, 3);
    Matrix<float> step(400, 1);
    Matrix<float> marked(400, 1);
    Codes groups(400);
    for (std::size_t row = 0; row < 400; ++row) {
        step(row, 0) = points(row, 1) > 0 ? 1 : 0;
        groups[row] = static_cast<std::int32_t>(row / 40);
        marked(row, 0) = groups[row] == 0 ? 1 : 0;
    }
    auto const by_trees = [&](Points truth, Codes const& codes) {
        Matrix<float> means(400, 1);
        detail::predict_by_trees(
            points, truth, codes, 4, Random(0),
            [&](std::size_t row, auto answer) { means(row, 0) += answer[0] / 4; });
        return means;
    };
    for (auto const& predictions :
         {by_trees(step, {}), detail::predict_by_neighbours(points, step, {})}) {
        double error = 0;
        for (std::size_t row = 0; row < 400; ++row) {
            error += std::abs(predictions(row, 0) - step(row, 0)) / 400;
        }
        CHECK(error < 0.08);
    }
    for (auto const& predictions :
         {by_trees(marked, groups), detail::predict_by_neighbours(points, marked, groups)}) {
        CHECK(std::ranges::max(predictions.values().first(40)) == 0);
        CHECK(std::ranges::max(predictions.values()) > 0);
    }
}

TEST_CASE("holdout's test error lies nearer to the whole table's than a random split's") {
    auto const points = gaussian_points(500, 4, 4);
    auto values = noisy_target(points);
    bool const has_classes = GENERATE(false, true);
    for (double& value : values) {
        value = has_classes ? std::clamp(std::floor(2 * value), 0.0, 2.0) : value;
    }
    CHECK(estimate_miss(points, {values, has_classes}, "holdout") <
          0.8 * estimate_miss(points, {values, has_classes}, "random"));
}

TEST_CASE("holdout parts equal rows no more often than chance does") {
    auto const half = gaussian_points(1000, 3, 5);
    auto rows = shuffled_rows(2000);
    for (auto& row : rows) {
        row /= 2;
    }
    auto const points = detail::gather(half, rows);
    auto const of_half = noisy_target(half);
    std::vector<double> target(rows.size());
    std::ranges::transform(rows, target.begin(), [&](auto row) { return of_half[row]; });
    auto const labels = split(points, {.targets = {{target}}, .frees_copies = true}).labels;
    CHECK(count_crossing_copies(points, labels) == Approx(1000).margin(120));
}

TEST_CASE("without a target, holdout balances the columns' means and spreads") {
    auto const points = gaussian_points(2000, 5, 6);
    auto const labels = split(points, {.shares = {4, 1}, .method = "holdout"}).labels;
    for (std::size_t column = 0; column < points.columns(); ++column) {
        double mean_gap = 0;
        double spread_gap = 0;
        for (std::size_t row = 0; row < points.rows(); ++row) {
            double const weight = labels[row] / 400.0 - 1 / 2000.0;
            mean_gap += weight * points(row, column);
            spread_gap += weight * std::abs(points(row, column));
        }
        // Chance gives 0.045 and 0.027.
        CHECK(std::abs(mean_gap) < 0.02);
        CHECK(std::abs(spread_gap) < 0.02);
    }
}

TEST_CASE("a repair leaves every row its exact chance, also with strata and copies") {
    constexpr int seeds = 1500;
    auto points = gaussian_points(83, 3, 21);
    points(0, 0) = 9;  // The swaps like an outlier best.
    for (std::size_t row = 1; row < 9; ++row) {
        std::ranges::copy(points.row(row), points.row(82 - row).begin());
    }
    auto const strata = GENERATE(Codes(), skewed_codes(83, 2, 2));
    SplitOptions options = {
        .shares = GENERATE(std::vector<double>{73, 27}, std::vector<double>{4, 1}),
        .strata = strata};
    double const chance = static_cast<double>(part_sizes(83, options.shares)[1]) / 83;
    std::vector<double> counts(points.rows());
    for (options.seed = 0; options.seed < seeds; ++options.seed) {
        std::ranges::transform(counts, split(points, options).labels, counts.begin(), std::plus());
    }
    for (double const count : counts) {
        CHECK(std::abs(count - seeds * chance) < 4 * std::sqrt(seeds * chance * (1 - chance)));
    }
}

TEST_CASE("with keys, most rows keep their part when the table is sorted, grows and changes") {
    constexpr std::size_t rows = 2000;
    auto const before = gaussian_points(rows, 4, 22);
    auto const after = gaussian_points(rows + rows / 10, 5, 23);
    auto const shares =
        GENERATE(std::vector<double>{4, 1}, std::vector<double>{70, 15, 15}, folds(5));
    std::size_t const group_rows = GENERATE(1, 4);
    std::vector<std::uint64_t> keys(after.rows());
    std::ranges::generate(keys, [&, row = 0U]() mutable { return row++ / group_rows; });
    auto const labels_of = [&](Points points, std::span<std::uint64_t const> own) {
        Codes const groups(own.begin(), own.begin() + (group_rows > 1 ? std::ssize(own) : 0));
        return split(points, {.shares = shares, .groups = groups, .keys = own}).labels;
    };
    auto const first = labels_of(before, std::span(keys).first(rows));
    std::ranges::reverse(keys);
    auto second = labels_of(after, keys);
    std::ranges::reverse(second);
    CHECK(std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                                std::equal_to()) > 0.87 * rows);
}

TEST_CASE("folds vary as a shuffle's do, and have their share of each class of the target") {
    auto const points = gaussian_points(500, 2, 24);
    std::vector<double> classes(points.rows());
    std::ranges::generate(classes, [row = 0]() mutable { return row++ % 50 == 0 ? 1 : 0; });
    constexpr int seeds = 100;
    double squares = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        auto const labels =
            split(points, {.shares = folds(5), .seed = seed, .targets = {{classes, true}}}).labels;
        double sum = 0;
        double rare = 0;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            sum += labels[row] == 0 ? points(row, 0) - detail::mean_point(points)[0] : 0;
            rare += labels[row] == 0 ? classes[row] : 0;
        }
        REQUIRE(rare == 2);
        squares += sum * sum / seeds;
    }
    CHECK(squares == Approx(100 * 0.8).epsilon(0.4));
}

TEST_CASE("ordered parts end at the nearest change of value, and a gap takes the rows before") {
    std::vector<double> const days = {5, 1, 1, 2, 9, 2, 2, 7, 8, 9, 3, 9};
    Matrix<float> const points(days.size(), 0);
    CHECK(split(points, {.shares = {2, 1}, .order = days}).labels ==
          Labels{0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1});
    CHECK(split(points, {.shares = folds(3), .order = days, .gap = 1}).labels ==
          Labels{1, 0, 0, -1, 2, -1, -1, -1, 2, 2, 1, 2});
    CHECK_THROWS_WITH(split(points, {.order = days, .gap = 20}),
                      ContainsSubstring("within the --gap"));
    CHECK_THROWS_WITH(split(points, {.shares = folds(9), .order = days}),
                      ContainsSubstring("too few values"));
    Labels const fixed = {-1, 0, 0, -1, -1, -1, -1, 1, -1, -1, -1, -1};
    CHECK(split(points, {.fixed = fixed, .order = days}).labels ==
          Labels{0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1});
}

TEST_CASE("holdout takes odd tables and targets") {
    std::size_t const rows = GENERATE(3, 300);
    auto const points = GENERATE_COPY(gaussian_points(rows, 300, 7), Matrix<float>(rows, 2, 1e14F),
                                      coarse_points(rows, 2, 1), Matrix<float>(rows, 0));
    std::vector<double> const constant(rows, 3);
    std::vector<double> distinct(rows);
    std::iota(distinct.begin(), distinct.end(), 0);
    std::vector<double> huge(rows, -std::numeric_limits<double>::max());
    huge[1] = std::numeric_limits<double>::max();
    SplitOptions options = {.shares = {2, 1}, .method = "holdout", .effort = 1};
    options.targets = {{constant}, {distinct, true}, {huge}, {distinct}, {distinct, true}};
    CHECK(sizes_of(split(points, options).labels) == Sizes{2 * rows / 3, rows / 3});
    huge[0] = std::nan("");
    CHECK_THROWS_WITH(split(points, options), ContainsSubstring("finite value for each"));
}

TEST_CASE("every part has its share of every tag, to within one row") {
    auto const* const method = GENERATE("fair", "holdout", "random");
    auto const shares = GENERATE(std::vector<double>{4, 1}, folds(5));
    auto const strata = GENERATE(Codes(), skewed_codes(600, 3, 1));
    Matrix<std::uint8_t> tags(600, 24);
    Random random(8);
    for (std::size_t i = 0; i < tags.values().size(); ++i) {
        tags.values()[i] = random.below(3 + i % 24 * 2) == 0 ? 1 : 0;
    }
    auto const result =
        split(gaussian_points(600, 3, 9),
              {.shares = shares, .method = method, .effort = 1, .strata = strata, .tags = tags});
    CHECK(sizes_of(result.labels) == part_sizes(600, shares));
    CHECK(result.warnings.empty());
    for (std::size_t tag = 0; tag < tags.columns(); ++tag) {
        for (Part part = 0; part < std::ssize(shares); ++part) {
            double excess = 0;
            for (std::size_t row = 0; row < 600; ++row) {
                excess +=
                    tags(row, tag) * ((result.labels[row] == part) - result.sizes[part] / 600.0);
            }
            REQUIRE(std::abs(excess) < 1.001);
        }
    }
}

TEST_CASE("a warning says when groups keep a tag from its share") {
    Codes groups(40);
    Matrix<std::uint8_t> tags(40, 1);
    for (std::size_t row = 0; row < 40; ++row) {
        groups[row] = static_cast<std::int32_t>(row / 10);
        tags(row, 0) = row < 10 ? 1 : 0;
    }
    auto const result = split(gaussian_points(40, 2, 10), {.groups = groups, .tags = tags});
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], ContainsSubstring("5.0 rows off"));
}

TEST_CASE("strata that are the target's classes do not get equal means of the columns") {
    constexpr std::size_t rows = 400;
    constexpr std::size_t columns = 10;
    constexpr int seeds = 30;
    auto const points = gaussian_points(rows, columns, 3);
    std::vector<std::int32_t> classes(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        classes[row] = static_cast<std::int32_t>(row % 2);
    }
    std::vector<double> const values(classes.begin(), classes.end());
    double squares = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        SplitOptions options = {.shares = {1, 1}, .method = "holdout", .seed = seed};
        options.strata = classes;
        options.targets = {Target{values, true}};
        auto const labels = split(points, options).labels;
        for (std::size_t column = 0; column < columns; ++column) {
            double gap = 0;
            for (std::size_t row = 0; row < rows; row += 2) {
                gap += (2.0 * labels[row] - 1) * points(row, column);
            }
            squares += gap * gap;
        }
    }
    // A shuffle gives each gap a variance of the class's rows.
    CHECK(squares / (seeds * columns) > 0.6 * rows / 2);
}

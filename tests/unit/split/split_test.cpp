#include <limits>
#include <map>
#include <set>
#include <thread>

#include "split/constraints/deal.hpp"
#include "support/catch.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

Sizes sizes_for(std::size_t rows, std::vector<double> const& shares) {
    return part_sizes(rows, shares);
}

/// Scans all parts for each place.
Labels obvious_deal(Sizes const& sizes) {
    auto const rows = static_cast<std::int64_t>(std::reduce(sizes.begin(), sizes.end()));
    std::vector<std::pair<std::int64_t, std::int64_t>> arrears_and_sizes;
    for (auto const size : sizes) {
        arrears_and_sizes.emplace_back(0, size);
    }
    Labels labels;
    while (std::ssize(labels) < rows) {
        for (auto& [arrears, size] : arrears_and_sizes) {
            arrears += size;
        }
        auto const behind = std::ranges::max_element(arrears_and_sizes);
        behind->first -= rows;
        labels.push_back(static_cast<Part>(behind - arrears_and_sizes.begin()));
    }
    return labels;
}

template <class Change>
Matrix<float> changed(Matrix<float> points, Change change) {
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (float& value : points.row(row)) {
            value = change(row, value);
        }
    }
    return points;
}

}  // namespace

TEST_CASE("sizes follow the largest remainders, in any unit") {
    CHECK(sizes_for(7, folds(3)) == Sizes{3, 2, 2});
    CHECK(sizes_for(7, {70, 30}) == Sizes{5, 2});
    CHECK(sizes_for(7, {0.7, 0.15, 0.15}) == Sizes{5, 1, 1});
    CHECK(sizes_for(20'000, {80, 20}) == Sizes{16'000, 4000});
    CHECK(sizes_for(100, {13, 58, 29}) == Sizes{13, 58, 29});
    CHECK(sizes_for(10, {1e308, 1e308}) == Sizes{5, 5});
    for (std::size_t rows = 7; rows < 500; ++rows) {
        REQUIRE(sizes_for(rows, {0.7, 0.15, 0.15}) == sizes_for(rows, {14, 3, 3}));
    }
    CHECK(sizes_for(10, {0.35, 0.25, 0.4}) == Sizes{4, 2, 4});
}

TEST_CASE("options that allow no split are refused with their cause") {
    auto const points = gaussian_points(7, 2, 1);
    auto const refuses = [&](SplitOptions const& options, char const* cause) {
        CHECK_THROWS_WITH(split(points, options), ContainsSubstring(cause));
        CHECK_THROWS_AS(check_split(points.rows(), options), InputError);
    };
    refuses({.shares = folds(8)}, "more parts (8) than rows (7)");
    refuses({.shares = {1}}, "at least two parts");
    refuses({.shares = {1, 0}}, "positive");
    refuses({.shares = {1, std::nan("")}}, "positive");
    refuses({.shares = {99, 1}}, "part 1 would have no rows");
    refuses({.method = "hpm"}, "hmp");
    refuses({.effort = 0}, "from 1 to 9");
    refuses({.effort = 10}, "from 1 to 9");
    refuses({.groups = Codes(6)}, "6 entries for 7 rows");
    refuses({.groups = Codes(7)}, "fewer groups (1) than parts (2)");
    refuses({.strata = Codes(7, -1)}, "-1 for row 0");
    refuses({.fixed = Labels(7, 2)}, "2 for row 0");
    refuses({.method = "kmeans-strata", .keep_duplicates_together = true}, "use refined");
    CHECK_THROWS_AS(split(Matrix<float>(0, 2)), InputError);
    CHECK_THROWS_AS(split(Matrix<float>(4, 2, std::numeric_limits<float>::infinity())), InputError);
}

TEST_CASE("the deal gives each place to the part furthest behind") {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Sizes sizes(2 + random.below(8));
        for (auto& size : sizes) {
            size = 1 + random.below(trial % 2 == 0 ? 4 : 60);
        }
        REQUIRE(detail::spread_evenly(sizes) == obvious_deal(sizes));
    }
}

TEST_CASE("HMP starts at the row farthest from the mean and deals along the chain") {
    // The chain is 20, 7, 7, 4, 2, 1.
    Matrix<float> const points({4, 7, 1, 20, 2, 7}, 6, 1);
    CHECK(split(points, {.method = "hmp"}).labels == Labels{1, 1, 1, 0, 0, 0});
    CHECK(split(points, {.shares = folds(3), .method = "hmp"}).labels == Labels{0, 1, 2, 0, 1, 2});
}

TEST_CASE("random splits follow the seed and favour no row") {
    Matrix<float> const points(10, 0);
    constexpr int seeds = 2000;
    std::vector<int> chosen(points.rows());
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        auto const labels = split(points, {{4, 1}, "random", seed}).labels;
        std::ranges::transform(chosen, labels, chosen.begin(), std::plus());
    }
    for (int const count : chosen) {
        CHECK(count == Approx(seeds / 5).margin(4 * std::sqrt(seeds * 0.16)));
    }
    CHECK(split(points, {{4, 1}, "random", 5}).labels ==
          split(points, {{4, 1}, "random", 5}).labels);
}

TEST_CASE("sizes are exact for any shares") {
    auto const* const method = GENERATE("fair", "holdout", "refined", "hmp", "random");
    Random random(2);
    for (int trial = 0; trial < 30; ++trial) {
        Sizes sizes(2 + random.below(trial < 25 ? 4 : 50));
        for (auto& size : sizes) {
            size = 1 + random.below(std::size_t{1} << random.below(10));
        }
        auto const points = gaussian_points(std::reduce(sizes.begin(), sizes.end()), 3, trial);
        auto const result = split(points, {{sizes.begin(), sizes.end()}, method, 0, 1});
        REQUIRE(sizes_of(result.labels) == sizes);
        REQUIRE(result.sizes == sizes);
        REQUIRE(result.warnings.empty());
    }
}

TEST_CASE("degenerate tables get exact sizes") {
    constexpr std::size_t rows = 3000;
    auto const normal = gaussian_points(rows, 2, 3);
    std::map<std::string, Matrix<float>> const tables = {
        {"no columns", Matrix<float>(rows, 0)},
        {"equal rows", Matrix<float>(rows, 2, 1)},
        {"two values",
         changed(normal, [](auto row, float) { return row % 2 == 0 ? 1.0F : -1.0F; })},
        {"80% copies", changed(normal, [](auto row, float x) { return row % 5 == 0 ? x : 0; })},
        {"an outlier", changed(normal, [](auto row, float x) { return row == 9 ? 1e12F : x; })},
        {"near 1e9", changed(normal, [](auto, float x) { return 1e9F + 64 * x; })},
        {"huge", changed(normal, [](auto, float x) { return 1e14F * x; })},
        {"tiny", changed(normal, [](auto, float x) { return 1e-30F * x; })},
        {"wide", gaussian_points(300, 2000, 4)},
    };
    auto const* const method = GENERATE("fair", "holdout", "refined", "hmp");
    for (auto const& [name, points] : tables) {
        INFO(name << " by " << method);
        CHECK(sizes_of(split(points, {{7, 2, 1}, method, 0, 1}).labels) ==
              sizes_for(points.rows(), {7, 2, 1}));
    }
}

TEST_CASE("leave-one-out and other very many parts work") {
    auto const* const method = GENERATE("fair", "holdout", "refined", "hmp", "random");
    auto const points = gaussian_points(2000, 2, 5);
    CHECK(sizes_of(split(points, {folds(2000), method}).labels) == Sizes(2000, 1));
    CHECK(sizes_of(split(points, {folds(1000), method, 0, 1}).labels) == Sizes(1000, 2));
}

TEST_CASE("rows whose copy lies in another part are counted") {
    Matrix<float> const signed_zeros({0.0F, -0.0F, 1, 1, 2}, 5, 1);
    CHECK(count_crossing_copies(signed_zeros, Labels{0, 1, 0, 0, 1}) == 2);
    CHECK_THROWS_AS(count_crossing_copies(signed_zeros, Labels{0, 1}), InputError);

    auto const points = coarse_points(5000, 3, 4);
    auto const labels = split(points, {.method = "random"}).labels;
    std::map<std::vector<float>, std::multiset<Part>> parts_of_copies;
    for (std::size_t row = 0; row < points.rows(); ++row) {
        parts_of_copies[{points.row(row).begin(), points.row(row).end()}].insert(labels[row]);
    }
    std::size_t expected = 0;
    for (auto const& [row, parts] : parts_of_copies) {
        expected += *parts.begin() != *parts.rbegin() ? parts.size() : 0;
    }
    REQUIRE(expected > 1000);
    CHECK(count_crossing_copies(points, labels) == expected);
}

TEST_CASE("progress rises to 1 on the calling thread, and can cancel at any report") {
    struct Cancelled {};
    auto const points = gaussian_points(1500, 12, 6);
    SplitOptions options = {.method = GENERATE("fair", "holdout", "refined", "hmp"), .effort = 1};
    options.execution.threads = GENERATE(1, 3);
    std::vector<double> shares;
    std::set<std::thread::id> threads;
    options.execution.on_progress = [&](double share) {
        shares.push_back(share);
        threads.insert(std::this_thread::get_id());
    };
    (void)split(points, options);
    CHECK(shares.size() > 2);
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
    CHECK(threads == std::set{std::this_thread::get_id()});

    for (double const stop : {0.0, 0.3, 0.6, 0.95}) {
        options.execution.on_progress = [&](double share) {
            if (share >= stop) {
                throw Cancelled();
            }
        };
        CHECK_THROWS_AS(split(points, options), Cancelled);
    }
}

#include <algorithm>
#include <limits>
#include <numeric>

#include "samples.hpp"
#include "split/methods/rivals/kmeans.hpp"
#include "split/methods/rivals/pairing.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::samples;

namespace {

auto const rivals = {"kmeans-strata", "kmeans-pairs", "accept-reject", "local-search", "matching"};

std::vector<std::size_t> sizes_of(Labels const& labels) {
    std::vector<std::size_t> sizes(std::ranges::max(labels) + 1);
    for (Part const part : labels) {
        ++sizes[part];
    }
    return sizes;
}

/// The least total distance over all pairings of the rows, by trying every order.
double least_total_distance(Points points) {
    std::vector<std::size_t> order(points.rows());
    std::iota(order.begin(), order.end(), 0);
    double least = std::numeric_limits<double>::infinity();
    do {
        double total = 0;
        for (std::size_t i = 0; i + 1 < order.size(); i += 2) {
            total += distance(points, order[i], order[i + 1]);
        }
        least = std::min(least, total);
    } while (std::ranges::next_permutation(order).found);
    return least;
}

}  // namespace

TEST_CASE("every rival makes exact halves of any table") {
    auto outlier = gaussian_points(41, 2, 1);
    outlier(7, 1) = 1e12F;
    for (auto const& points :
         {gaussian_points(2, 1, 1), gaussian_points(3, 40, 1), outlier, Matrix<float>(33, 0),
          Matrix<float>(40, 3, 2.5F), rounded(uniform_points(101, 2, 1))}) {
        for (auto const* method : rivals) {
            INFO(method << " on " << points.rows() << " x " << points.columns());
            CHECK(sizes_of(split_by(method, points)) == part_sizes(points.rows(), {{1, 1}}));
        }
    }
}

TEST_CASE("rivals that take other shares meet them exactly") {
    auto const points = mixture_points(100, 3, 3, 1);
    for (auto const* method : {"kmeans-strata", "accept-reject", "local-search"}) {
        CHECK(sizes_of(split_by(method, points, {60, 1, 30, 9})) ==
              std::vector<std::size_t>{60, 1, 30, 9});
    }
    CHECK(sizes_of(split_by("kmeans-pairs", points, {80, 20})) == std::vector<std::size_t>{80, 20});
    CHECK(sizes_of(split_by("kmeans-pairs", points, {20, 80})) == std::vector<std::size_t>{20, 80});
}

// Prototypes crowd into sparse regions, so kmeans-pairs makes no such promise.
TEST_CASE("the rivals that draw within strata, select or search beat chance") {
    auto const points = mixture_points(300, 2, 4, 1);
    for (auto const* method : {"kmeans-strata", "accept-reject", "local-search", "matching"}) {
        INFO(method);
        auto const result =
            score(points, split_by(method, points), {.measures = {"kl"}, .random_baseline = true});
        CHECK(result.at("kl").value < 0.6 * result.at("kl").random.value());
    }
}

TEST_CASE("every rival follows its seed and ignores the threads") {
    auto const points = mixture_points(300, 2, 4, 1);
    for (auto const* method : rivals) {
        INFO(method);
        SplitOptions options{.method = method, .seed = 1, .execution = {.threads = 1}};
        auto const labels = split(points, options).labels;
        options.execution.threads = 3;
        CHECK(split(points, options).labels == labels);
        options.seed = 2;
        CHECK(split(points, options).labels != labels);
    }
}

TEST_CASE("a rival refuses what it cannot do, and states its limit") {
    auto const refusal = [](char const* method, std::size_t rows, std::vector<double> shares) {
        return split_by(method, Matrix<float>(rows, 1), std::move(shares));
    };
    CHECK_THROWS_WITH(refusal("matching", 2001, {1, 1}), ContainsSubstring("at most 2000 rows"));
    CHECK_THROWS_WITH(refusal("matching", 100, {4, 1}), ContainsSubstring("equal size"));
    CHECK_THROWS_WITH(refusal("matching", 99, {1, 1, 1}), ContainsSubstring("at most 2 parts"));
    CHECK_THROWS_WITH(refusal("kmeans-pairs", 99, {1, 1, 1}), ContainsSubstring("at most 2 parts"));
    CHECK_THROWS_WITH(refusal("kmeans-pairs", 20'001, {1, 1}), ContainsSubstring("20000 rows"));
    CHECK_THROWS_WITH(refusal("local-search", 5001, {1, 1}), ContainsSubstring("5000 rows"));
    CHECK_THROWS_WITH(refusal("accept-reject", 250'001, {1, 1}), ContainsSubstring("250000 rows"));
}

TEST_CASE("the pairing has the least total distance, and matching parts each pair") {
    auto const rows = GENERATE(7U, 8U);
    auto const points = gaussian_points(rows, 3, GENERATE(range(0, 5)));
    auto const partners = detail::least_pairing(points);
    auto const labels = split_by("matching", points);
    double total = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        REQUIRE(partners[partners[row]] == row);
        CHECK((partners[row] == row || labels[row] != labels[partners[row]]));
        total += distance(points, row, partners[row]) / 2;
    }
    CHECK(total == Approx(least_total_distance(points)));
}

TEST_CASE("local-search ends where no swap lowers hausdorff") {
    auto const shares = GENERATE(std::vector<double>{1, 1}, std::vector<double>{7, 4, 2, 1});
    auto const points = gaussian_points(14, 2, GENERATE(range(0, 4)));
    auto labels = split(points, {.shares = shares, .method = "local-search", .effort = 9}).labels;
    double const reached = measure("hausdorff", points, labels).value;
    double best_neighbour = reached;
    for (std::size_t a = 0; a < labels.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            std::swap(labels[a], labels[b]);
            best_neighbour = std::min(best_neighbour, measure("hausdorff", points, labels).value);
            std::swap(labels[a], labels[b]);
        }
    }
    CHECK(best_neighbour == Approx(reached));
}

TEST_CASE("accept-reject's kl never rises with its effort") {
    auto const points = gaussian_points(200, 2, 1);
    std::vector<double> values;
    for (int effort = 1; effort <= 9; ++effort) {
        auto const labels = split(points, {.method = "accept-reject", .effort = effort}).labels;
        values.push_back(measure("kl", points, labels).value);
    }
    CHECK(std::ranges::is_sorted(values, std::greater{}));
    CHECK(values.back() < values.front());
}

TEST_CASE("k-means ends with each centre at the mean of the rows nearest to it") {
    auto const points = mixture_points(200, 2, 4, 1);
    auto const [centres, cluster_of_row] = detail::kmeans(points, 5, 1, {});
    Matrix<double> offsets(5, 2);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        auto const to = [&, &all = centres](std::size_t cluster) {
            return std::hypot(points(row, 0) - all(cluster, 0), points(row, 1) - all(cluster, 1));
        };
        auto const own = cluster_of_row[row];
        REQUIRE(own == std::ranges::min({0U, 1U, 2U, 3U, 4U}, {}, to));
        for (std::size_t column = 0; column < 2; ++column) {
            offsets(own, column) += points(row, column) - centres(own, column);
        }
    }
    for (double const offset : offsets.values()) {
        CHECK(offset == Approx(0).margin(1e-4));
    }
}

TEST_CASE("kmeans-pairs parts each of many far-flung twins") {
    Matrix<float> points(60, 1);
    for (std::size_t pair = 0; pair < 30; ++pair) {
        points(2 * pair, 0) = static_cast<float>(1000 * pair);
        points(2 * pair + 1, 0) = points(2 * pair, 0) + 1;
    }
    CHECK(measure("hausdorff", points, split_by("kmeans-pairs", points)).value == Approx(1));
}

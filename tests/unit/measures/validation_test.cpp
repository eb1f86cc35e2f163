#include "score/validation.hpp"

#include <algorithm>
#include <numeric>

#include "samples.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::detail;
using namespace epitome::samples;

TEST_CASE("the k-NN error of numbers equals that of sorting all distances") {
    auto const neighbours = GENERATE(1U, 4U);
    auto const points = rounded(mixture_points(150, 3, 2, 1));
    auto const noise = gaussian_points(150, 1, 2);
    std::vector<double> const targets(noise.values().begin(), noise.values().end());
    auto const labels = split_by("random", points, {2, 1});

    auto const squared_error = [&](std::size_t row, auto is_left_out) {
        std::vector<std::size_t> others(150);
        std::iota(others.begin(), others.end(), 0);
        std::erase_if(others, is_left_out);
        std::ranges::stable_sort(others, {}, [&](auto i) { return distance(points, row, i); });
        double sum = 0;
        for (auto const other : std::span(others).first(neighbours)) {
            sum += targets[other];
        }
        return std::pow(sum / neighbours - targets[row], 2);
    };
    double held_out = 0;
    double one_out = 0;
    for (std::size_t row = 0; row < 150; ++row) {
        held_out += labels[row] * squared_error(row, [&](auto i) { return labels[i] == 1; });
        one_out += squared_error(row, [&](auto i) { return i == row; });
    }
    ModelOptions const options{.neighbours = neighbours};
    CHECK(knn_validation_error(points, {targets}, labels, 1, options) == Approx(held_out / 50));
    CHECK(knn_leave_one_out_error(points, {targets}, options) == Approx(one_out / 150));
}

TEST_CASE("the commonest class wins, and a tie goes to the nearest row") {
    Matrix<float> const points({0, 1, 2, 3}, 4, 1);
    std::vector<double> const classes = {7, 7, 2, 2};
    Labels const labels = {1, 0, 0, 0};
    CHECK(knn_validation_error(points, {classes, true}, labels, 1, {.neighbours = 2}) == 0);
    CHECK(knn_validation_error(points, {classes, true}, labels, 1, {.neighbours = 3}) == 1);
    CHECK(knn_leave_one_out_error(points, {classes, true}, {.neighbours = 1}) == 0.25);
}

TEST_CASE("the k-NN error refuses a model that it cannot train") {
    Matrix<float> const points(4, 1);
    std::vector<double> const classes(4);
    CHECK_THROWS_WITH(
        knn_validation_error(points, {classes, true}, halves(4), 1, {.neighbours = 3}),
        ContainsSubstring("the 2 rows left for training"));
    CHECK_THROWS_AS(knn_validation_error(points, {classes, true}, halves(4), 2), InputError);
    CHECK_THROWS_WITH(knn_leave_one_out_error(points, {}, {.neighbours = 1}),
                      ContainsSubstring("target"));
    CHECK_THROWS_WITH(knn_leave_one_out_error(Matrix<float>(max_knn_rows + 1, 0), {}),
                      ContainsSubstring("at most 100000 rows"));
}

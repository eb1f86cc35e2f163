#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "epitome/split/generators.hpp"
#include "geometry/chain.hpp"
#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"
#include "support/catch.hpp"
#include "support/vector_targets.hpp"

using namespace epitome;
using namespace epitome::detail;

namespace {

std::vector<Row> obvious_chain(Points points, Row start) {
    std::vector<Row> chain = {start};
    std::vector<Row> left;
    for (Row row = 0; row < points.rows(); ++row) {
        if (row != start) {
            left.push_back(row);
        }
    }
    while (!left.empty()) {
        auto const next = std::ranges::min_element(left, {}, [&](Row row) {
            return squared_distance(points.row(chain.back()), points.row(row));
        });
        chain.push_back(*next);
        left.erase(next);
    }
    return chain;
}

float obvious_dot(std::span<float const> a, std::span<float const> b) {
    std::array<float, panel_width> sums{};
    for (std::size_t i = 0; i < a.size(); ++i) {
        sums[i % panel_width] += a[i] * b[i];
    }
    for (std::size_t half = panel_width / 2; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i) {
            sums[i] += sums[i + half];
        }
    }
    return sums[0];
}

}  // namespace

TEST_CASE("the scalar distance is Pythagoras'") {
    CHECK(squared_distance(std::array{1.0F, -1.0F}, std::array{4.0F, 3.0F}) == 25);
}

TEST_CASE("every vector target gives the bits of the scalar distance") {
    auto const columns = GENERATE(0, 1, 3, 17, 2500);
    auto const size = GENERATE(1, 31, 32, 97);
    auto const rows = gaussian_points(7, columns, 1);
    auto const points = gaussian_points(size, columns, 2);
    PointBlock const block(points);
    test::on_every_vector_target([&] {
        std::vector<float> squares(rows.rows() * block.padded_size());
        auto roots = squares;
        squared_distances(rows, block, squares);
        distances(rows, block, roots);
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < rows.rows(); ++i) {
            for (std::size_t j = 0; j < points.rows(); ++j) {
                float const square = squared_distance(rows.row(i), points.row(j));
                std::size_t const at = i * block.padded_size() + j;
                wrong += squares[at] != square || roots[at] != std::sqrt(square) ? 1 : 0;
            }
        }
        CHECK(wrong == 0);
    });
}

TEST_CASE("every vector target gives the bits of the scalar loops over arrays") {
    auto const size = panel_width * GENERATE(1, 5);
    auto const values = gaussian_points(2, size, 3);
    auto const a = values.row(0);
    auto const b = values.row(1);
    std::vector<float> scaled(size);
    std::ranges::transform(a, b, scaled.begin(), [](float x, float y) { return x + 0.3F * y; });
    test::on_every_vector_target([&] {
        CHECK(dot(a, b) == obvious_dot(a, b));
        std::vector<float> sums(a.begin(), a.end());
        add_scaled(sums, 0.3F, b);
        CHECK(sums == scaled);
    });
}

TEST_CASE("searches of arrays return the first of equal answers on every vector target") {
    constexpr std::size_t size = 3 * panel_width;
    test::on_every_vector_target([&] {
        for (std::size_t first = 0; first + 3 < size; ++first) {
            std::vector<float> values(size, 2);
            std::vector<float> surcharges(size, 0);
            values[first] = values[first + 1] = values[first + 3] = 1;
            surcharges[first] = 5;
            REQUIRE(index_of_least_sum(values, surcharges) == first + 1);
            auto const ragged = std::span(values).first(first + 4);
            REQUIRE(first_below(ragged, 0, 2) == first);
            REQUIRE(first_below(ragged, first + 2, 2) == first + 3);
            REQUIRE(first_below(ragged, 0, 1) == ragged.size());
        }
    });
}

TEST_CASE("the values under a bound are copied in their order on every vector target") {
    auto const points = gaussian_points(3, panel_width, 8);
    std::vector<float> expected;
    std::ranges::copy_if(points.values(), std::back_inserter(expected),
                         [](float x) { return x < 0.3F; });
    test::on_every_vector_target([&] {
        std::vector<float> kept(points.values().size());
        kept.resize(copy_below(points.values(), 0.3F, kept.data()));
        CHECK(kept == expected);
    });
}

TEST_CASE("the tree and the scan give the obvious chain, ties included") {
    auto const rows = GENERATE(1, 2, 15, 1100);
    auto const columns = GENERATE(1, 2, 9);
    auto const on_a_grid = GENERATE(false, true);
    auto points = gaussian_points(rows, columns, 4);
    for (float& value : points.values()) {
        value = on_a_grid ? std::round(3 * value) : value;
    }
    Row const start = rows / 2;
    auto const expected = obvious_chain(points, start);
    CHECK(chain_by_tree(points, start, {}) == expected);
    CHECK(chain_by_scan(points, start, {.threads = 1}) == expected);
    CHECK(chain_by_scan(points, start, {.threads = 3}) == expected);
}

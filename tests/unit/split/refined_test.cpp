#include <bit>
#include <limits>

#include "support/catch.hpp"
#include "support/vector_targets.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

double least_energy_ratio(Points points, int second_size) {
    double least = std::numeric_limits<double>::infinity();
    for (unsigned members = 0; members < 1U << points.rows(); ++members) {
        if (std::popcount(members) == second_size) {
            Labels labels;
            for (std::size_t row = 0; row < points.rows(); ++row) {
                labels.push_back(static_cast<Part>(members >> row & 1));
            }
            least = std::min(least, energy_ratio(points, labels));
        }
    }
    return least;
}

double ratio_of(Points points, SplitOptions options) {
    options.method = options.method == "hmp" ? "hmp" : "refined";
    return energy_ratio(points, split(points, options).labels);
}

}  // namespace

TEST_CASE("refined finds the best split of a tiny table") {
    auto const second_size = GENERATE(3, 6);
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        auto const points = gaussian_points(12, 3, seed);
        CHECK(ratio_of(points, {.shares = {12.0 - second_size, 1.0 * second_size}, .effort = 5}) ==
              Approx(least_energy_ratio(points, second_size)).epsilon(1e-4));
    }
}

TEST_CASE("refined beats HMP clearly, in one block and in many") {
    auto const shares = GENERATE(folds(2), folds(10), folds(40), std::vector<double>{7, 2, 1},
                                 std::vector<double>{99, 1});
    auto const [rows, effort] = GENERATE(std::pair{600, 3}, std::pair{3000, 1});
    auto const points = mixture_points(rows, 6, 5, 1);
    CHECK(ratio_of(points, {.shares = shares, .method = "fair", .effort = effort}) <
          0.9 * ratio_of(points, {.shares = shares, .method = "hmp"}));
}

TEST_CASE("outliers and rare clusters are shared out, though there are many blocks") {
    constexpr std::size_t rare_rows = 20;
    auto points = gaussian_points(6000, 6, 2);
    for (std::size_t row = 0; row < 3 * rare_rows; ++row) {
        points(row, row / rare_rows) += 40;
    }
    auto const labels = split(points, {.shares = folds(5), .method = "fair", .effort = 1}).labels;
    for (std::size_t first = 0; first < 3 * rare_rows; first += rare_rows) {
        CHECK(sizes_of(std::span(labels).subspan(first, rare_rows)) == Sizes(5, rare_rows / 5));
    }
}

TEST_CASE("more effort gives a more even split") {
    auto const points = mixture_points(1500, 5, 4, 3);
    auto const at = [&](int effort) {
        return ratio_of(points, {.shares = folds(5), .method = "fair", .effort = effort});
    };
    double const usual = at(3);
    CHECK(at(1) > usual);
    CHECK(at(5) < usual);
}

TEST_CASE("seeds give other splits of like quality") {
    auto const points = gaussian_points(GENERATE(300, 2000), 4, 4);
    auto const first = split(points, {.method = "fair", .seed = 0, .effort = 2}).labels;
    auto const second = split(points, {.method = "fair", .seed = 1, .effort = 2}).labels;
    double const agreeing = std::transform_reduce(first.begin(), first.end(), second.begin(), 0,
                                                  std::plus(), std::equal_to());
    CHECK(agreeing / points.rows() == Approx(0.5).margin(0.3));
    CHECK(energy_ratio(points, first) == Approx(energy_ratio(points, second)).epsilon(0.05));
}

TEST_CASE("refined gives the same bits for any threads and vector target") {
    auto const points = mixture_points(1500, 5, 3, 5);
    auto const groups = GENERATE(Codes(), skewed_codes(1500, 700, 1));
    auto const strata = skewed_codes(points.rows(), 3, 2);
    SplitOptions options = {.shares = folds(GENERATE(2, 7, 20)),
                            .method = "refined",
                            .effort = 1,
                            .groups = groups,
                            .strata = strata};
    options.execution.threads = 1;
    auto const expected = split(points, options).labels;
    for (int const threads : {2, 5}) {
        options.execution.threads = threads;
        CHECK(split(points, options).labels == expected);
    }
    options.execution.threads = 1;
    test::on_every_vector_target([&] { CHECK(split(points, options).labels == expected); });
}

TEST_CASE("shuffling the rows changes no row's part, up to equal rows") {
    auto const points = coarse_points(GENERATE(200, 2500), 3, 3);
    auto const constraints = GENERATE(range(0, 16));
    auto const* const method = GENERATE("refined", "fair");
    auto const order = shuffled_rows(points.rows());
    auto const labelled = [&](bool shuffled) {
        auto const arrange = [&](Codes const& codes, int bit, bool recode) {
            Codes arranged;
            for (std::size_t i = 0; i < codes.size() && (constraints & bit) != 0; ++i) {
                auto const code = codes[shuffled ? order[i] : i];
                arranged.push_back(shuffled && recode ? 9999 - 2 * code : code);
            }
            return arranged;
        };
        Labels old(points.rows(), unassigned);
        for (std::size_t row = 0; row < old.size() / 10; ++row) {
            old[row] = static_cast<Part>(row % 3);
        }
        auto const table = shuffled ? detail::gather(points, order) : points;
        auto const groups = arrange(skewed_codes(points.rows(), points.rows(), 1), 1, true);
        auto const strata = arrange(skewed_codes(points.rows(), 4, 2), 2, true);
        auto const fixed = arrange(old, 4, false);
        bool const together = (constraints & 8) != 0;
        return contents(
            table,
            {split(table, {{3, 1, 1}, method, 0, 1, groups, strata, together, fixed}).labels});
    };
    CHECK((labelled(true) == labelled(false)));
}

TEST_CASE("blocks are cut even where the rows differ only in their last bits") {
    auto const rows = GENERATE(3000, 5000);
    Matrix<float> points(rows, 1);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        points(row, 0) = row % 5 == 0 ? 2 : -0.5F + static_cast<float>(row % 7) * 0x1p-25F;
    }
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        CHECK(split(points, {.shares = {4, 1}, .seed = seed, .effort = 1}).sizes[1] ==
              points.rows() / 5);
    }
}

TEST_CASE("equal rows are not dealt in step with the table's order") {
    Matrix<float> const points(1000, GENERATE(0, 1));
    auto const labels = split(points, {.shares = {9, 1}}).labels;
    std::size_t odd = 0;
    for (std::size_t row = 1; row < labels.size(); row += 2) {
        odd += labels[row];
    }
    CHECK((odd > 30 && odd < 70));
    CHECK(labels != split(points, {.shares = {9, 1}, .seed = 1}).labels);
}

TEST_CASE("matched pairs are balanced, though there are many blocks") {
    auto const points = gaussian_points(8000, 4, 3);
    Codes pairs(points.rows());
    for (std::size_t row = 0; row < pairs.size(); ++row) {
        pairs[row] = static_cast<std::int32_t>(row / 2);
    }
    CHECK(ratio_of(points, {.effort = 1, .strata = pairs}) < 0.25);
}

TEST_CASE("rows that come one at a time keep the parts equal, and more even than dealing in turn") {
    auto const parts = GENERATE(2, 3);
    double placed = 0;
    double in_turn = 0;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        auto const points = gaussian_points(90, 2, seed);
        auto labels =
            split({points.values().data(), 6, 2}, {.shares = folds(parts), .method = "fair"})
                .labels;
        auto turns = labels;
        while (labels.size() < points.rows()) {
            turns.push_back(static_cast<Part>(turns.size() % parts));
            labels.push_back(unassigned);
            auto const next = split({points.values().data(), labels.size(), 2},
                                    {.shares = folds(parts), .method = "fair", .fixed = labels});
            REQUIRE(next.warnings.empty());
            REQUIRE(std::ranges::max(next.sizes) <= std::ranges::min(next.sizes) + 1);
            labels = next.labels;
        }
        placed += energy_ratio(points, labels);
        in_turn += energy_ratio(points, turns);
    }
    CHECK(placed < 0.7 * in_turn);
}

#include <cmath>

#include <numeric>

#include "epitome/median/generators.hpp"
#include "epitome/median/hamming.hpp"
#include "epitome/median/median.hpp"
#include "epitome/median/separable.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/matchings.hpp"
#include "support/vector_targets.hpp"

using namespace epitome;

namespace {

test::Optima enumerate(CorrespondenceSet const& inputs, SeparableDistance const& distance) {
    return test::least_matchings(inputs.sources(), inputs.targets(), [&](CorrespondenceView f) {
        if (!distance.allows_unmatched && std::ranges::count(f, unmatched) > 0) {
            return forbidden;
        }
        double sod = 0;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            for (std::size_t x = 0; x < f.size(); ++x) {
                sod += static_cast<double>(inputs.weights()[k]) *
                       distance.between_images(inputs[k][x], f[x]);
            }
        }
        return sod;
    });
}

}  // namespace

TEST_CASE("the distance matrix equals the plain count at every vector width") {
    Random random(1);
    Sides const sides = GENERATE(Sides::sources, Sides::both);
    for (std::size_t const n : {0, 1, 7, 16, 17, 63, 1030}) {
        auto const inputs = test::random_set({n, n / 4 + 3, 11, 0.2, 0.1}, random);
        Matrix<Weight> expected(inputs.size(), inputs.size());
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            for (std::size_t j = 0; j < inputs.size(); ++j) {
                expected(i, j) =
                    test::plain_distance(inputs[i], inputs[j], inputs.targets(), sides);
            }
        }
        test::on_every_vector_target([&] {
            REQUIRE(hamming_matrix(inputs.images(), sides) == expected);
            REQUIRE(hamming_distance(inputs[2], inputs[9], sides) == expected(2, 9));
        });
    }
    CHECK_THROWS_AS(hamming_distance(Correspondence{0}, Correspondence{0, 1}), InputError);
}

TEST_CASE("SODs from the votes equal the sums of distances, for few inputs and for many") {
    Random random(2);
    Sides const sides = GENERATE(Sides::sources, Sides::both);
    for (int trial = 0; trial < 40; ++trial) {
        auto const inputs = trial % 10 == 0 ? test::random_set({21, 19, 150, 0.5, 0.1, 9}, random)
                                            : test::any_set(150, 9, random);
        std::vector<Weight> expected;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            expected.push_back(test::plain_sod(inputs, inputs[k], sides));
        }
        test::on_every_vector_target([&] { REQUIRE(hamming_sods(inputs, sides) == expected); });
        REQUIRE(hamming_sod(inputs, inputs[0], sides) == expected[0]);
    }
}

TEST_CASE("of tied inputs the set median is the lexicographically least") {
    Correspondence const least = {0, 1};
    Correspondence const other = {1, 0};
    for (auto const& rows : {std::vector{least, other}, std::vector{other, least}}) {
        auto const inputs = CorrespondenceSet::from_rows(rows);
        CHECK(median(inputs, {.method = "set-median"}).correspondence == least);
    }
}

TEST_CASE("the footrule median and its certain pairs agree with enumeration") {
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        std::size_t const n = random.below(6);
        auto const inputs = test::random_set({n, n, 1 + random.below(5), 1, 0, 3}, random);
        auto const optima =
            enumerate(inputs, {[](Element a, Element b) { return std::abs(a - b); }, false});
        auto const median = footrule_median(inputs);
        REQUIRE(median.optimal);
        REQUIRE(median.sod == optima.value);
        REQUIRE(median.certain == optima.certain);
    }
}

TEST_CASE("a real-valued separable median with unmatched elements agrees with enumeration") {
    Random random(4);
    SeparableDistance const distance{[](Element a, Element b) {
        return (a == unmatched) != (b == unmatched) ? 0.3 : 0.1 * std::abs(a - b);
    }};
    for (int trial = 0; trial < 400; ++trial) {
        auto const inputs = test::random_set(
            {random.below(5), random.below(6), 1 + random.below(5), 1, 0.2, 3}, random);
        auto const optima = enumerate(inputs, distance);
        auto const median = separable_median(inputs, distance);
        CAPTURE(trial);
        REQUIRE(median.optimal);
        REQUIRE(median.sod == Approx(optima.value));
        REQUIRE(median.certain == optima.certain);
        REQUIRE(separable_median(test::reordered(inputs, random), distance).correspondence ==
                median.correspondence);
    }
}

TEST_CASE("large medians, which build no matrix, agree with the assignment on the whole matrix") {
    constexpr std::size_t n = 640;
    double const noise = GENERATE(0.05, 0.35, 1.0);
    std::size_t const dimensions = GENERATE(0, 1, 3, 20);  // None stands for the footrule.
    Random random(dimensions);
    auto const drawn =
        noisy_correspondences(n, 4 + 2 * random.below(3), 1, {.noise = noise}).inputs;
    std::vector<Weight> weights(drawn.size(), dimensions == 0 ? 1 : 1000);
    weights[0] *= 1 + 2 * static_cast<Weight>(random.below(2));
    CorrespondenceSet const inputs(
        {{drawn.images().values().begin(), drawn.images().values().end()}, drawn.size(), n}, n,
        weights);
    // In one dimension many targets are equal, and all costs are whole.
    Matrix<double> points(n, std::max<std::size_t>(dimensions, 1));
    for (double place = 0; double& value : points.values()) {
        value = dimensions == 0   ? place++
                : dimensions == 1 ? static_cast<double>(random.below(n))
                                  : random.normal();
    }
    Matrix<double> costs(n, n);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (std::size_t cell = 0; cell < n * n; ++cell) {
            double squares = 0;
            for (std::size_t d = 0; d < points.columns(); ++d) {
                double const gap = points(inputs[k][cell / n], d) - points(cell % n, d);
                squares += gap * gap;
            }
            costs.values()[cell] += static_cast<double>(weights[k]) * std::sqrt(squares);
        }
    }
    MedianOptions options = {.distance = dimensions == 0 ? "footrule" : "attribute"};
    options.attributes = points;
    auto const found = median(inputs, options);
    auto const optimum = solve_assignment(costs);
    CAPTURE(noise, dimensions);
    REQUIRE(found.optimal);
    CHECK(found.sod == Approx(optimum.cost).epsilon(1e-12));
    CHECK(found.certain == certain_pairs(costs, optimum));
    test::on_every_vector_target(
        [&] { REQUIRE(median(inputs, options).correspondence == found.correspondence); });
    if (dimensions <= 1) {  // Of the optima it has the most votes.
        constexpr double scale = 1e5;
        for (double& cost : costs.values()) {
            cost *= scale;
        }
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            for (std::size_t source = 0; source < n; ++source) {
                costs(source, inputs[k][source]) -= static_cast<double>(weights[k]);
            }
        }
        auto const votes = std::accumulate(found.votes.begin(), found.votes.end(), 0.0);
        CHECK(scale * found.sod - votes == solve_assignment(costs).cost);
    }
}

TEST_CASE("large partial inputs under attribute have the median that the whole matrix gives") {
    auto const [sources, targets] =
        GENERATE(std::pair(600, 600), std::pair(560, 600), std::pair(600, 560));
    double const noise = GENERATE(0.1, 0.6);
    double const gaps = GENERATE(0.1, 0.5);
    Random random(5);
    auto const drawn =
        noisy_correspondences(600, 6, 2, {.noise = noise, .unmatched_share = gaps}).inputs;
    Matrix<Element> images(drawn.size(), sources);
    for (std::size_t k = 0; k < drawn.size(); ++k) {
        std::ranges::transform(
            drawn[k].first(sources), images.row(k).begin(),
            [last = targets](Element image) { return image < last ? image : unmatched; });
    }
    CorrespondenceSet const inputs(std::move(images), targets);
    Matrix<double> points(targets, 2);
    std::ranges::generate(points.values(), [&] { return random.uniform(); });
    auto const found =
        median(inputs, {.distance = "attribute", .attributes = points, .unmatched_cost = 0.75});
    auto const dense = separable_median(inputs, {[&](Element a, Element b) {
                                            if (a == unmatched || b == unmatched) {
                                                return a == b ? 0 : 0.75;
                                            }
                                            return std::hypot(points(a, 0) - points(b, 0),
                                                              points(a, 1) - points(b, 1));
                                        }});
    REQUIRE(found.optimal);
    CHECK(found.sod == Approx(dense.sod).epsilon(1e-12));
    CHECK(found.certain == dense.certain);
    auto const votes = pair_votes(inputs, dense.correspondence);
    CHECK(std::reduce(found.votes.begin(), found.votes.end()) ==
          std::reduce(votes.begin(), votes.end()));
}

TEST_CASE("dense medians refuse what they cannot take") {
    auto const partial = CorrespondenceSet::from_rows({{0, unmatched}});
    CHECK_THROWS_WITH(footrule_median(partial), ContainsSubstring("permutations"));
    CHECK_THROWS_AS(separable_median(partial, {[](Element, Element) { return std::nan(""); }}),
                    InputError);
    auto const large = uniform_correspondences(10'001, 1, 0);
    CHECK_THROWS_WITH(footrule_median(large), ContainsSubstring("limit"));
    CHECK_THROWS_WITH(dense_minimisation_median(large), ContainsSubstring("limit"));
}

TEST_CASE("uniform inputs take each permutation equally often") {
    auto const inputs = uniform_correspondences(3, 6000, 1);
    REQUIRE(inputs.all_permutations());
    Correspondence permutation{0, 1, 2};
    do {
        int count = 0;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            count += std::ranges::equal(inputs[k], permutation);
        }
        CHECK(std::abs(count - 1000) < 120);  // Four standard deviations.
    } while (std::ranges::next_permutation(permutation).found);
    CHECK(std::ranges::equal(uniform_correspondences(3, 5, 1)[4], inputs[4]));
}

TEST_CASE("noisy inputs differ from the truth by the shares asked for") {
    auto const [inputs, truth] = noisy_correspondences(1000, 4, 2, {.noise = 0.3});
    REQUIRE(inputs.all_permutations());
    CHECK(hamming_distance(inputs[3], truth) <= 300);
    CHECK(hamming_distance(inputs[3], truth) > 290);  // A shuffle fixes one element on average.

    auto const partial = noisy_correspondences(1000, 4, 2, {.noise = 0, .unmatched_share = 0.25});
    CHECK(std::ranges::count(partial.inputs[1], unmatched) == 250);
    CHECK(hamming_distance(partial.inputs[1], partial.truth) == 250);
    CHECK_THROWS_WITH(noisy_correspondences(5, 2, 0, {.noise = 30}), ContainsSubstring("0 to 1"));
}

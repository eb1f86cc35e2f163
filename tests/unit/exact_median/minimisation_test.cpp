#include "epitome/median/minimisation.hpp"

#include <stdexcept>

#include "epitome/median/generators.hpp"
#include "median/exact/sparse.hpp"
#include "median/exact/verify.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/matchings.hpp"
#include "support/vector_targets.hpp"

using namespace epitome;

namespace {

/// The sparse solver's answer even where the inputs are small enough for the dense one.
ExactMedian sparse_median(CorrespondenceSet const& inputs, MinimisationOptions const& options) {
    ExactMedian median = detail::sparse_matching(inputs, {inputs, options}, {});
    median.sod = test::plain_sod(inputs, median.correspondence, options.sides);
    return median;
}

Correspondence shifted(std::size_t n, Element by) {
    Correspondence images(n);
    for (Element x = 0; std::cmp_less(x, n); ++x) {
        images[x] = std::cmp_less(x + by, n) ? x + by : unmatched;
    }
    return images;
}

}  // namespace

TEST_CASE("every solver finds the optimum and the certain pairs that enumeration finds") {
    Random random(1);
    for (int trial = 0; trial < 1200; ++trial) {
        auto const inputs = test::any_set(trial < 12 ? 7 : 5, 7, random);
        auto const options = test::any_objective(inputs, random);
        auto const optima = test::least_matchings(
            inputs.sources(), inputs.targets(),
            [&](CorrespondenceView candidate) { return test::loss(inputs, candidate, options); });
        CAPTURE(trial);
        for (auto const& median :
             {minimisation_median(inputs, options), sparse_median(inputs, options),
              dense_minimisation_median(inputs, options, AssignmentSolver::hungarian)}) {
            REQUIRE(test::loss(inputs, median.correspondence, options) == optima.value);
            REQUIRE(median.sod == test::plain_sod(inputs, median.correspondence, options.sides));
            REQUIRE(verify_median(inputs, median, options));
            REQUIRE(certain_pairs(inputs, median, options) == optima.certain);
        }
    }
}

TEST_CASE("the sparse solver agrees with the paper's dense form, for few inputs and for many") {
    Random random(2);
    for (int trial = 0; trial < 400; ++trial) {
        auto const inputs = test::any_set(250, trial % 10 == 0 ? 300 : 12, random);
        auto const options = test::any_objective(inputs, random);
        auto const median = minimisation_median(inputs, options);
        auto const dense = dense_minimisation_median(inputs, options);
        CAPTURE(trial);
        REQUIRE(verify_median(inputs, median, options));
        REQUIRE(
            verify_median(inputs, {median.correspondence, median.sod, dense.certificate}, options));
        REQUIRE(certain_pairs(inputs, median, options) == certain_pairs(inputs, dense, options));
    }
}

TEST_CASE("the median depends on neither the inputs' order, the threads nor the vector width") {
    Random random(3);
    Weight const max_weight = GENERATE(1, 100'000'000);
    double const dropped = GENERATE(0.0, 0.05);
    auto const inputs = test::random_set({20'000, 20'000, 6, 0.6, dropped, max_weight}, random);
    auto const median = minimisation_median(inputs, {.execution = {.threads = 1}});
    REQUIRE(verify_median(inputs, median));
    test::on_every_vector_target([&] {
        auto const other =
            minimisation_median(test::reordered(inputs, random), {.execution = {.threads = 3}});
        REQUIRE(std::ranges::equal(other.correspondence, median.correspondence));
    });
}

TEST_CASE("an input of weight 2 counts as two copies, also in ties") {
    auto const set = uniform_correspondences(500, 3, 4);
    std::vector<Correspondence> rows;
    for (std::size_t const k : {0, 1, 2, 1, 2}) {
        rows.emplace_back(set[k].begin(), set[k].end());
    }
    auto const copies = minimisation_median(CorrespondenceSet::from_rows(rows));
    rows.resize(3);
    auto const weighted = minimisation_median(CorrespondenceSet::from_rows(rows, {1, 2, 2}));
    CHECK(weighted.correspondence == copies.correspondence);
    CHECK(weighted.sod == copies.sod);
}

TEST_CASE("a median of permutations is completed with a pair that nobody voted for") {
    auto const inputs = CorrespondenceSet::from_rows(
        {{1, 0, 2, 3, 4}, {2, 1, 0, 3, 4}, {3, 1, 2, 0, 4}, {4, 1, 2, 3, 0}});
    auto const median = minimisation_median(inputs);
    CHECK(median.correspondence == Correspondence{0, 1, 2, 3, 4});
    CHECK(median.sod == 8);
    CHECK(pair_votes(inputs, median.correspondence) == std::vector<Weight>{0, 3, 3, 3, 3});
    CHECK(certain_pairs(inputs, median) == std::vector{false, true, true, true, true});
}

TEST_CASE("one input, two, equal ones and empty ones give the obvious medians") {
    std::size_t const n = GENERATE(6, 600);
    Correspondence const a = shifted(n, 1);
    Correspondence const b = shifted(n, 2);
    Correspondence const empty(n, unmatched);
    auto const median_of = [](std::vector<Correspondence> const& rows) {
        return minimisation_median(CorrespondenceSet::from_rows(rows));
    };
    CHECK(median_of({a}).correspondence == a);
    CHECK(median_of({a, b}).sod == hamming_distance(a, b));
    CHECK(median_of({a, a, a}).sod == 0);
    CHECK(median_of({a, a, empty}).correspondence == a);
    CHECK(median_of({a, empty, empty}).correspondence == empty);
}

TEST_CASE("long chains of near-ties under the largest weights are solved and proved") {
    constexpr std::size_t n = 30'000;
    constexpr Weight third = CorrespondenceSet::max_total_weight / 3;
    auto const inputs = CorrespondenceSet::from_rows({shifted(n, 0), shifted(n, 1), shifted(n, 2)},
                                                     {third - 2, third - 1, third});
    auto const options = GENERATE(MinimisationOptions{}, MinimisationOptions{.sides = Sides::both},
                                  MinimisationOptions{.min_votes = 1});
    CHECK(verify_median(inputs, minimisation_median(inputs, options), options));
}

TEST_CASE("min_votes must be positive, and may exceed all votes") {
    auto const inputs = uniform_correspondences(100, 3, 5);
    CHECK_THROWS_AS(minimisation_median(inputs, {.min_votes = 0}), InputError);
    MinimisationOptions const options{.min_votes = std::numeric_limits<Weight>::max()};
    auto const median = minimisation_median(inputs, options);
    CHECK(median.correspondence == Correspondence(100, unmatched));
    CHECK(verify_median(inputs, median, options));
}

TEST_CASE("the verifier rejects wrong answers and wrong proofs") {
    auto const inputs = CorrespondenceSet::from_rows({{0, 1, 2}, {0, 1, 2}, {1, 0, 2}});
    REQUIRE(verify_median(inputs, {{0, 1, 2}, 2, {{2, 2, 3}, {0, 0, 0}}}));
    for (ExactMedian const& wrong : std::vector<ExactMedian>{
             {{1, 0, 2}, 4, {{2, 2, 3}, {0, 0, 0}}},   // Short of the bound.
             {{1, 0, 2}, 4, {{1, 1, 3}, {0, 0, 0}}},   // A bound that pairs exceed.
             {{0, 1, 2}, 1, {{2, 2, 3}, {0, 0, 0}}},   // Another SOD.
             {{0, 1, 2}, 2, {{2, 2, 4}, {0, 0, -1}}},  // A negative dual.
             {{0, 0, 2}, 3, {{2, 2, 3}, {0, 0, 0}}},   // A target twice.
             {{0, 1, 3}, 5, {{2, 2, 3}, {0, 0, 0}}},   // No such target.
             {{0, 1}, 2, {{2, 2, 3}, {0, 0, 0}}},
             {{0, 1, 2}, 2, {}}}) {
        CHECK_FALSE(verify_median(inputs, wrong));
    }
}

TEST_CASE("the verifier accepts a correspondence exactly if it is optimal") {
    Random random(6);
    for (int trial = 0; trial < 100; ++trial) {
        auto const inputs = test::any_set(4, 5, random);
        auto const options = test::any_objective(inputs, random);
        auto claim = minimisation_median(inputs, options);
        double const least = test::loss(inputs, claim.correspondence, options);
        test::for_each_matching(claim.correspondence, 0, inputs.targets(), [&](auto const& other) {
            claim.sod = test::plain_sod(inputs, other, options.sides);
            REQUIRE(verify_median(inputs, claim, options) ==
                    (test::loss(inputs, other, options) == least));
        });
    }
}

TEST_CASE("the verifier's pass gives the votes, distances and set median of the definitions") {
    Random random(9);
    for (int trial = 0; trial < 120; ++trial) {
        auto const inputs = trial % 20 == 1
                                ? test::random_set({70, 70, 9, 0.5, 0.2, 100'000'000}, random)
                                : test::any_set(70, trial % 10 == 0 ? 300 : 12, random);
        auto const options = test::any_objective(inputs, random);
        auto const median = minimisation_median(inputs, options);
        std::vector<Weight> sods;
        std::vector<Weight> distances;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            sods.push_back(test::plain_sod(inputs, inputs[k], options.sides));
            distances.push_back(hamming_distance(inputs[k], median.correspondence, options.sides));
        }
        CAPTURE(trial);
        test::on_every_vector_target([&] {
            auto const audit = detail::audit_median(inputs, median, options);
            REQUIRE(audit.is_proved);
            REQUIRE(audit.votes == pair_votes(inputs, median.correspondence));
            REQUIRE(audit.distances == distances);
            REQUIRE(audit.set_median_sod == std::ranges::min(sods));
        });
    }
}

TEST_CASE("the verifier notices a dual that is moved off a pair which needs it") {
    auto const inputs = uniform_correspondences(100, GENERATE(5, 200), 3);
    auto const median = minimisation_median(inputs);
    for (std::size_t source = 0; source < inputs.sources(); ++source) {
        auto claim = median;
        if (auto& duals = claim.certificate.source_duals; duals[source] > 0) {
            --duals[source];
            ++duals[(source + 17) % duals.size()];
            REQUIRE_FALSE(verify_median(inputs, claim));
        }
    }
}

TEST_CASE("a progress callback can cancel the solver") {
    Execution const cancelling{1, [](double) { throw std::runtime_error("stop"); }};
    CHECK_THROWS_WITH(
        minimisation_median(uniform_correspondences(1000, 5, 7), {.execution = cancelling}),
        "stop");
}

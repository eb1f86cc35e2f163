#include "definitions.hpp"
#include "median/search/population.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

MedianResult evolve(MedianCase const& given, std::string const& distance,
                    EvolutionaryOptions const& evolutionary = {}) {
    auto options = given.options(distance, "evolutionary");
    options.evolutionary = evolutionary;
    return median(given.inputs, options);
}

/// How many iterations run if the least SOD takes these values in turn, and then stays.
std::size_t iterations_run(EvolutionaryOptions const& options, std::vector<double> const& sods) {
    Execution const execution;
    detail::Budget budget(options.time_limit, execution);
    detail::Stopping stopping(options, {.iterations = 20, .idle_iterations = 3}, budget);
    std::size_t count = 0;
    while (!stopping.reached(sods[std::min(count, sods.size() - 1)])) {
        ++count;
    }
    return count;
}

}  // namespace

TEST_CASE("each stopping rule ends the search") {
    std::vector<double> const sods = {100, 90, 85, 84, 70};
    CHECK(iterations_run({}, sods) == 4 + 3);
    CHECK(iterations_run({.iterations = 2}, sods) == 2);
    CHECK(iterations_run({.iterations = 30}, sods) == 30);
    CHECK(iterations_run({.sod_threshold = 85}, sods) == 2);
    CHECK(iterations_run({.sod_threshold = 100}, sods) == 0);
    CHECK(iterations_run({.min_gain = 5}, sods) == 3);
    CHECK(iterations_run({.time_limit = 0}, sods) == 0);
}

TEST_CASE(
    "the paper's variant starts at the set median, never rises, and is exact for two inputs") {
    auto const name = GENERATE(as<std::string>{}, "hamming", "kendall", "structure");
    double gain = 0;
    for (int omega = 1; omega <= 3; ++omega) {
        auto const given = median_case(30, 11, omega, {0.7});
        std::vector<double> sods;
        for (int iterations = 0; iterations <= 6; ++iterations) {
            sods.push_back(
                evolve(given, name, {.variant = "paper", .omega = omega, .iterations = iterations})
                    .sod);
        }
        CHECK(sods.front() == evolve(given, name, {.iterations = 0}).set_median_sod);
        CHECK(std::ranges::is_sorted(sods, std::greater{}));
        gain += sods.front() - sods.back();
        CHECK(evolve(median_case(30, 2, omega, {1}), name, {.variant = "paper"}).optimal);
    }
    CHECK(gain > 0);
}

TEST_CASE("with no time at all, the answer is the best start and still has a bound") {
    auto const name = GENERATE(from_range(defined_distances()));
    auto const result = evolve(median_case(40, 9, 1, {0.7}), name, {.time_limit = 0});
    CHECK(result.sod <= result.set_median_sod);
    CHECK(result.lower_bound > 0);
    CHECK((name != "hamming" || result.sod == result.set_median_sod));
}

TEST_CASE("under Hamming the default variant ends within 0.5% of the optimum") {
    auto const name = GENERATE(as<std::string>{}, "hamming", "hamming-both");
    for (NoiseOptions const noise : {NoiseOptions{1}, {0.7}, {0.3}, {0.7, 0.1}}) {
        for (std::size_t const m : {3, 7, 12, 50}) {
            double gaps = 0;
            for (std::uint64_t seed = 0; seed < 5; ++seed) {
                auto const result = evolve(median_case(30, m, seed, noise), name);
                gaps += result.sod / result.lower_bound - 1;
            }
            CAPTURE(name, noise.noise, m);
            CHECK(gaps / 5 <= 0.005);
        }
    }
}

TEST_CASE("under Kendall the default variant finds the optimum in 99 instances of 100") {
    int found = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        found += evolve(median_case(10 + seed % 7, 3 + seed % 9, seed, {1}), "kendall").optimal;
    }
    CHECK(found >= 99);
}

TEST_CASE("the bound from cycles lies between the minorities' sum and Kemeny's optimum") {
    Execution const execution = {.threads = 1};
    int tight = 0;
    int raised = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        auto const given = varied_case("kendall", 14, 3 + seed % 6, 3 * seed + 2);

        Weight minorities = 0;
        for (Element a = 0; a < 14; ++a) {
            for (Element b = 0; b < a; ++b) {
                Weight ahead = 0;
                for (std::size_t k = 0; k < given.inputs.size(); ++k) {
                    ahead +=
                        given.inputs[k][a] < given.inputs[k][b] ? given.inputs.weights()[k] : 0;
                }
                minorities += std::min(ahead, given.inputs.total_weight() - ahead);
            }
        }
        detail::Budget budget({}, execution);
        auto const objective = objective_of(given, "kendall");
        double const bound =
            objective->lower_bound(given.inputs[0], objective->sod(given.inputs[0]), budget);
        double const optimum = median(given.inputs, {.distance = "kendall"}).sod;
        REQUIRE(bound >= minorities);
        REQUIRE(bound <= optimum);
        raised += bound > static_cast<double>(minorities) ? 1 : 0;
        tight += bound == optimum ? 1 : 0;
    }
    CHECK(raised >= 20);
    CHECK(tight >= 30);
}

TEST_CASE("long rankings end below Borda's SOD, and near a bound that cycles have raised") {
    auto const given = median_case(60, 5, 1, {0.5});
    auto const result = evolve(given, "kendall");
    CHECK(result.sod <
          defined_sod(given, "kendall", objective_of(given, "kendall")->starts({}).front()));
    CHECK(result.sod <= 1.01 * result.lower_bound);
}

TEST_CASE("rankings too long for a table of margins still improve on Borda's") {
    auto const given = median_case(4100, 3, 1, {0.01});
    auto const result = evolve(given, "kendall", {.iterations = 0});
    auto const objective = objective_of(given, "kendall");
    CHECK(result.sod < objective->sod(objective->starts({}).front()));
    CHECK(result.sod == objective->sod(result.correspondence));
    CHECK(result.lower_bound > 0);
    CHECK_THROWS_WITH(median(uniform_correspondences(18'000, 1001, 1), {.distance = "kendall"}),
                      ContainsSubstring("at most 1000 rankings of so many items"));
}

TEST_CASE("rankings too long for a table of margins are bounded by the minorities") {
    // Each two neighbours are exchanged in three rankings of seven, so the identity pays 3 a pair.
    constexpr std::size_t items = 4100;
    constexpr std::size_t voters = 7;
    Matrix<Element> rankings(voters, items);
    for (std::size_t k = 0; k < voters; ++k) {
        for (std::size_t item = 0; item < items; ++item) {
            bool const is_exchanged = (item / 2 + k) % voters < 3;
            rankings(k, item) = static_cast<Element>(is_exchanged ? item ^ 1U : item);
        }
    }
    auto const result = median({rankings, items}, {.method = "set-median", .distance = "kendall"});
    CHECK(result.lower_bound == 3 * (items / 2.0));
}

TEST_CASE("under structure the default variant finds the optimum in 95 instances of 100") {
    int found = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        auto const given = varied_case("structure", seed % 2 == 0 ? 7 : 5, 3 + seed % 8, seed);
        auto const objective = objective_of(given, "structure");
        double const optimum =
            least_by_enumeration(given.inputs, [&](auto const& f) { return objective->sod(f); });
        auto const result = evolve(given, "structure");
        REQUIRE(result.lower_bound <= optimum + 1e-9);
        found += result.sod <= optimum + 1e-9 ? 1 : 0;
    }
    CHECK(found >= 95);
}

TEST_CASE("under structure a large median is no worse than the set median or Hamming's") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        auto const given = varied_case("structure", 100, 7, seed);
        auto const result = evolve(given, "structure", {.iterations = 1});
        CHECK(result.sod <= result.set_median_sod);
        CHECK(result.sod <=
              defined_sod(given, "structure", median(given.inputs).correspondence) + 1e-9);
    }
}

TEST_CASE("thirty thousand inputs need no matrix of all their distances") {
    auto const given = median_case(8, 30'000, 1, {0.5});
    for (auto const* const name : {"kendall", "structure"}) {
        auto const result = evolve(given, name, {.iterations = 1});
        CHECK(result.sod <= result.set_median_sod);
    }
    CHECK(evolve(given, "hamming", {.variant = "paper", .iterations = 1}).lower_bound > 0);
}

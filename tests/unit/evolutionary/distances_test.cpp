#include "definitions.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "median/search/pairing.hpp"
#include "ranking/inversions.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

auto near(double value) {
    return Approx(value).epsilon(1e-10).margin(1e-10);
}

/// Whether each source and each target has the partner that it has in a or in b.
bool from_parents(CorrespondenceView f, CorrespondenceView a, CorrespondenceView b) {
    auto const both_sides = [](CorrespondenceView images) {
        Correspondence partners = detail::inverse(images, images.size() + 1);
        partners.insert(partners.end(), images.begin(), images.end());
        return partners;
    };
    return differing_entries(both_sides(a), both_sides(f)) +
               differing_entries(both_sides(f), both_sides(b)) ==
           differing_entries(both_sides(a), both_sides(b));
}

}  // namespace

TEST_CASE("each distance, its matrix and its SODs agree with the definition") {
    auto const name = GENERATE(from_range(defined_distances()));
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        CAPTURE(name, seed);
        auto const given = varied_case(name, 3 + seed * seed % 70, 2 + seed % 4, seed);
        auto const& inputs = given.inputs;
        auto const objective = objective_of(given, name);
        auto const matrix = objective->distance_matrix(inputs.images(), {.threads = 1});
        auto const sods = objective->input_sods({.threads = 1});
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            double const expected = defined_distance(given, name, inputs[0], inputs[k]);
            REQUIRE(objective->distance(inputs[0], inputs[k]) == near(expected));
            REQUIRE(matrix(k, 0) == near(expected));
            REQUIRE(sods[k] == near(defined_sod(given, name, inputs[k])));
            REQUIRE(objective->sod(inputs[k]) == sods[k]);
        }
    }
}

TEST_CASE("each distance is a metric") {
    auto const name = GENERATE(from_range(defined_distances()));
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(name, seed);
        auto const given = varied_case(name, 3 + seed % 9, 8, seed);
        auto const& inputs = given.inputs;
        auto const objective = objective_of(given, name);
        bool holds = true;
        for (std::size_t a = 0; a < inputs.size(); ++a) {
            for (std::size_t b = 0; b < inputs.size(); ++b) {
                double const direct = objective->distance(inputs[a], inputs[b]);
                holds &= direct >= 0 && direct == objective->distance(inputs[b], inputs[a]);
                holds &= (direct == 0) == std::ranges::equal(inputs[a], inputs[b]);
                for (std::size_t c = 0; c < inputs.size(); ++c) {
                    holds &= direct <= objective->distance(inputs[a], inputs[c]) +
                                           objective->distance(inputs[c], inputs[b]) + 1e-9;
                }
            }
        }
        REQUIRE(holds);
    }
}

TEST_CASE("weighted means lie between their parents, in order") {
    auto const name = GENERATE(from_range(defined_distances()));
    int strictly_between = 0;
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        CAPTURE(name, seed);
        auto const given = varied_case(name, 3 + seed % 25, 2, seed);
        auto const a = given.inputs[0];
        auto const b = given.inputs[1];
        double const whole = defined_distance(given, name, a, b);
        Random random(seed);
        std::vector<double> ways;
        for (auto const& mean : objective_of(given, name)->weighted_means(a, b, 3, random)) {
            REQUIRE(fits(given.inputs, mean));
            ways.push_back(defined_distance(given, name, a, mean));
            REQUIRE(ways.back() + defined_distance(given, name, mean, b) == near(whole));
        }
        REQUIRE(ways.front() <= ways.back() + 1e-9);
        strictly_between += ways[1] > 0 && ways[1] < whole - 1e-9 ? 1 : 0;
    }
    CHECK(strictly_between > 30);
}

TEST_CASE("a weighted mean is as near to its step as any correspondence between the parents") {
    auto const name = GENERATE(as<std::string>{}, "hamming", "hamming-both", "kendall");
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        CAPTURE(name, seed);
        auto const given = varied_case(name, 6, 2, seed);
        auto const objective = objective_of(given, name);
        auto const a = given.inputs[0];
        auto const b = given.inputs[1];
        double const whole = objective->distance(a, b);
        int const omega = 1 + static_cast<int>(seed % 3);
        Random random(seed);
        auto const means = objective->weighted_means(a, b, omega, random);
        for (int i = 0; i < omega; ++i) {
            auto const miss = [&](Correspondence const& f) {
                double const way = objective->distance(a, f);
                bool const between = way + objective->distance(f, b) == whole &&
                                     (name == "kendall" || from_parents(f, a, b));
                return between ? std::abs(way - whole * (i + 1) / (omega + 1)) : whole + 1;
            };
            REQUIRE(miss(means[i]) == near(least_by_enumeration(given.inputs, miss)));
        }
    }
}

TEST_CASE("Kendall's distance and every step of its mean are exact across word boundaries") {
    for (std::size_t const n : {0, 1, 2, 63, 64, 65, 128, 200, 513}) {
        auto const inputs = uniform_correspondences(n, 2, n);
        Weight const whole = discordant_pairs(inputs[0], inputs[1]);
        REQUIRE(detail::kendall_distance(inputs[0], inputs[1]) == whole);
        for (Weight const steps : {Weight{0}, whole / 7, whole / 2, whole}) {
            auto const mean = detail::kendall_mean(inputs[0], inputs[1], steps);
            REQUIRE(discordant_pairs(inputs[0], mean) == steps);
            REQUIRE(discordant_pairs(mean, inputs[1]) == whole - steps);
        }
    }
}

TEST_CASE("no move of a local search raises the SOD, and no lower bound is above the optimum") {
    auto const name = GENERATE(from_range(defined_distances()));
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(name, seed);
        auto const given = varied_case(name, seed % 2 == 0 ? 6 : 5, 2 + seed % 7, seed);
        auto const objective = objective_of(given, name);
        auto const sod = [&](Correspondence const& f) { return objective->sod(f); };
        Execution const execution = {.threads = 1};
        detail::Budget budget({}, execution);
        Random random(seed);
        auto const moves = objective->local_search(execution);

        Correspondence member(given.inputs[0].begin(), given.inputs[0].end());
        moves->mutate(member, random);
        REQUIRE(fits(given.inputs, member));
        double const mutated = sod(member);
        moves->absorb(member, given.inputs[1]);
        double const absorbed = sod(member);
        REQUIRE(absorbed <= mutated + 1e-9);
        moves->descend(member, random, budget);
        REQUIRE(fits(given.inputs, member));
        REQUIRE(sod(member) <= absorbed + 1e-9);

        // An answer that claims too much must not lift the bound.
        double const optimum = least_by_enumeration(given.inputs, sod);
        REQUIRE(objective->lower_bound(member, sod(member) + 5, budget) <= optimum + 1e-9);
        REQUIRE(detail::pairing_bound(*objective, budget) <= optimum + 1e-9);
    }
}

TEST_CASE("members pair by least or by greatest total distance, and an odd one is left") {
    std::array const places = {0.0, 1.0, 10.0, 11.0, 11.5};
    Matrix<double> distances(5, 5);
    for (std::size_t i = 0; i < 25; ++i) {
        distances(i / 5, i % 5) = std::abs(places[i / 5] - places[i % 5]);
    }
    auto const nearest = detail::pair_up(distances, detail::Pairing::nearest, {});
    REQUIRE(nearest.size() == 2);
    CHECK(nearest[0] == std::pair<std::size_t, std::size_t>(0, 1));
    CHECK(distances(nearest[1].first, nearest[1].second) <= 1.5);
    auto const farthest = detail::pair_up(distances, detail::Pairing::farthest, {});
    REQUIRE(farthest.size() == 2);
    CHECK(distances(farthest[0].first, farthest[0].second) >= 10);
}

TEST_CASE("without noise a graph pair is isomorphic, and every matcher finds the truth") {
    auto const pair = random_graph_pair(40, 4, 1, {.noise = 0, .edge_noise = 0});
    REQUIRE(pair.source_graph.size() == 80);
    MedianCase const graphs = {pair.inputs, pair.source_graph, pair.target_graph, {}};
    CHECK(edge_pairs(graphs, pair.truth).size() == 80);
    for (std::size_t k = 0; k < 4; ++k) {
        CHECK(std::ranges::equal(pair.inputs[k], pair.truth));
    }
}

TEST_CASE("noisy matchers err, beat chance, and do not depend on how many there are") {
    auto const pair = random_graph_pair(60, 8, 2);
    auto const fewer = random_graph_pair(60, 3, 2);
    REQUIRE(pair.inputs.all_permutations());
    CHECK(std::ranges::equal(pair.inputs[2], fewer.inputs[2]));
    for (std::size_t k = 0; k < 8; ++k) {
        CHECK(differing_entries(pair.inputs[k], pair.truth) > 0);
        CHECK(differing_entries(pair.inputs[k], pair.truth) < 50);
    }
    CHECK(random_graph_pair(1, 4, 0).inputs[3][0] == 0);
    CHECK(random_graph_pair(3, 1, 0).source_graph.size() == 3);
    CHECK_THROWS_WITH(random_graph_pair(5001, 2, 0), ContainsSubstring("n must be from 1 to 5000"));
    CHECK_THROWS_WITH(random_graph_pair(9, 2, 0, {.edge_noise = 2}),
                      ContainsSubstring("edge_noise"));
}

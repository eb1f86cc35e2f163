#include <stdexcept>

#include "definitions.hpp"
#include "epitome/median/generators.hpp"
#include "epitome/median/median.hpp"
#include "ranking/groups.hpp"
#include "ranking/pair_scans.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

RankingOptions varied_options(std::string const& distance, std::uint64_t seed) {
    return {.distance = distance,
            .unranked = seed / 3 % 2 == 0 ? Unranked::last : Unranked::ignore,
            .ties = distance == "kendall" && seed / 6 % 2 == 1};
}

}  // namespace

TEST_CASE("the median, its distances and its certain positions are those of enumeration") {
    std::string const distance = GENERATE("kendall", "footrule");
    std::vector const candidates = {all_rankings(5, false), all_rankings(5, true)};
    for (std::uint64_t seed = 0; seed < 240; ++seed) {
        CAPTURE(distance, seed);
        auto const inputs = varied_rankings(5, seed);
        auto const options = varied_options(distance, seed);
        auto const optima = optima_among(candidates[options.ties ? 1 : 0], [&](auto const& each) {
            return defined_sod(inputs, each, options);
        });
        auto const result = ranking_median(inputs, options);
        auto const positions = result.ranking.positions(5);
        REQUIRE(result.sod == optima.sod);
        REQUIRE(result.sod == defined_sod(inputs, positions, options));
        REQUIRE(result.lower_bound == optima.sod);
        REQUIRE(result.optimal);
        REQUIRE(result.certain == optima.certain);
        REQUIRE((options.ties || !result.ranking.has_ties()));
        REQUIRE(result.distances[0] ==
                defined_distance(inputs[0].positions(5), positions, options));
    }
}

TEST_CASE("the search takes ties and unranked items, and its figures are those of enumeration") {
    std::string const distance = GENERATE("kendall", "footrule");
    std::vector const candidates = {all_rankings(5, false), all_rankings(5, true)};
    int reached = 0;
    for (std::uint64_t seed = 0; seed < 96; ++seed) {
        CAPTURE(distance, seed);
        auto const inputs = varied_rankings(5, seed);
        auto options = varied_options(distance, seed);
        options.method = "evolutionary";
        options.evolutionary.variant = seed < 72 ? "default" : "paper";
        auto const optima = optima_among(candidates[options.ties ? 1 : 0], [&](auto const& each) {
            return defined_sod(inputs, each, options);
        });
        auto const result = ranking_median(inputs, options);
        REQUIRE(result.sod == defined_sod(inputs, result.ranking.positions(5), options));
        REQUIRE(result.sod <= result.set_median_sod);
        REQUIRE(result.lower_bound == optima.sod);
        REQUIRE((options.ties || !result.ranking.has_ties()));
        reached += seed < 72 && result.optimal ? 1 : 0;
    }
    CHECK(reached >= 70);
}

TEST_CASE("the passes over all pairs agree with the definitions") {
    for (std::uint64_t seed = 0; seed < 48; ++seed) {
        std::size_t const items = seed % 2 == 0 ? 9 : 40;
        auto const inputs = varied_rankings(items, seed);
        auto const options = varied_options("kendall", seed);
        detail::MarginCounter const counter(inputs, options.unranked);
        auto const permutations = uniform_correspondences(items, 1, seed);
        Correspondence const guide(permutations[0].begin(), permutations[0].end());
        auto const excesses = detail::excesses_of_completions(counter, guide, options.ties, {});
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            auto const whole = detail::completed(inputs[k], guide, options.ties);
            REQUIRE(excesses[k] ==
                    defined_sod(inputs, whole, options) - defined_sod(inputs, guide, options));
        }
        double minorities = 0;
        for (std::size_t pair = 0; pair < items * items; ++pair) {
            std::array<double, 3> costs = {};  // Of each order of the two, and of their tie.
            for (std::size_t k = 0; pair / items < pair % items && k < inputs.size(); ++k) {
                auto const input = inputs[k].positions(items);
                for (int side = -1;
                     side <= 1 && speaks_of(input, pair / items, pair % items, options.unranked);
                     ++side) {
                    costs[side + 1] +=
                        static_cast<double>(
                            inputs.weights()[k] *
                            std::abs(side - side_of(input, pair / items, pair % items))) /
                        2;
                }
            }
            minorities += std::min({costs[0], costs[2], costs[options.ties ? 1 : 0]});
        }
        Execution const execution;
        detail::Budget budget({}, execution);
        REQUIRE(detail::minority_bound(counter, options.ties, budget) == minorities);
    }
}

TEST_CASE("a margin is the weight for an item over the next, less the weight against") {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        auto const inputs = varied_rankings(9, seed);
        auto const options = varied_options("kendall", seed);
        auto const result = ranking_median(inputs, options);
        auto const order = result.ranking.order();
        std::vector<Weight> margins(order.size());
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            auto const input = inputs[k].positions(order.size());
            for (std::size_t i = 1; i < order.size(); ++i) {
                if (speaks_of(input, order[i - 1], order[i], options.unranked)) {
                    margins[order[i - 1]] +=
                        inputs.weights()[k] * side_of(input, order[i - 1], order[i]);
                }
            }
        }
        REQUIRE(result.margins == margins);
    }
}

TEST_CASE("the set median is the best input, once Borda's order has completed each") {
    std::string const distance = GENERATE("kendall", "footrule");
    constexpr std::size_t items = 8;
    for (std::uint64_t seed = 0; seed < 48; ++seed) {
        auto const inputs = varied_rankings(items, seed);
        auto options = varied_options(distance, seed);
        options.method = "set-median";
        std::vector<double> borda(items);  // Less is better, and equal sums go by the items.
        for (std::size_t pair = 0; pair < items * items * inputs.size(); ++pair) {
            std::size_t const a = pair % items;
            std::size_t const b = pair / items % items;
            std::size_t const k = pair / items / items;
            auto const input = inputs[k].positions(items);
            auto const vote = speaks_of(input, a, b, options.unranked) ? side_of(input, a, b) : 0;
            borda[a] +=
                static_cast<double>(a) * 1e-6 - static_cast<double>(inputs.weights()[k] * vote);
        }
        double least = HUGE_VAL;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            auto ranks = borda;
            for (auto const [item, position] : inputs[k].entries()) {
                ranks[item] = 1e4 * (position - 100) + (options.ties ? 0 : borda[item]);
            }
            least = std::min(
                least, defined_sod(inputs, Ranking::from_ranks(ranks).positions(items), options));
        }
        auto const result = ranking_median(inputs, options);
        REQUIRE(result.sod == least);
        REQUIRE(result.set_median_sod == least);
        REQUIRE(result.lower_bound <= least);
    }
}

TEST_CASE("with ties allowed, items that the votes leave level are tied") {
    RankingSet const inputs({Ranking::from_order({0, 1, 2}), Ranking::from_order({0, 2, 1})}, 3);
    CHECK(ranking_median(inputs, {.ties = true}).ranking == Ranking::from_groups({{0}, {1, 2}}));
}

TEST_CASE("neither the inputs' order nor their split into copies changes the median") {
    auto const inputs = mallows_rankings(60, 6, 3, {.dispersion = 0.95, .top = 25}).inputs;
    std::vector<Ranking> copies;
    for (std::size_t k = 3 * inputs.size(); k-- > 0;) {
        copies.push_back(inputs[k % inputs.size()]);
    }
    auto const once = ranking_median(inputs);
    auto const thrice = ranking_median({copies, inputs.items()}, {.execution = {.threads = 2}});
    CHECK(thrice.ranking == once.ranking);
    CHECK(thrice.sod == 3 * once.sod);
}

TEST_CASE("weights of nine digits still give a proof") {
    auto const drawn = mallows_rankings(30, 7, 2, {.dispersion = 1, .tie_share = 0.2}).inputs;
    std::vector<Ranking> rankings;
    std::vector<Weight> weights;
    for (std::size_t k = 0; k < drawn.size(); ++k) {
        rankings.push_back(drawn[k]);
        weights.push_back(100'000'000 + static_cast<Weight>(Random(k).below(40'000'000)));
    }
    CHECK(ranking_median({rankings, 30, weights}, {.ties = GENERATE(false, true)}).optimal);
}

TEST_CASE("complete rankings beyond twenty items are proved, by default and by minimisation") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        auto const inputs = uniform_correspondences(40, 9, seed);
        auto const searched = median(inputs, {.method = "evolutionary", .distance = "kendall"});
        auto const usual = median(inputs, {.distance = "kendall"});
        auto const exact = median(inputs, {.method = "minimisation", .distance = "kendall"});
        REQUIRE(usual.optimal);
        REQUIRE(exact.optimal);
        REQUIRE(usual.sod == exact.sod);
        REQUIRE(searched.lower_bound <= exact.sod);
        REQUIRE(searched.sod >= exact.sod);
    }
}

TEST_CASE("a run out of time returns a whole ranking between its bound and the best input") {
    auto const inputs = mallows_rankings(200, 7, 1, {.dispersion = 1, .top = 150}).inputs;
    RankingOptions const options = {.evolutionary = {.time_limit = GENERATE(0.0, 0.05)}};
    auto const result = ranking_median(inputs, options);
    CHECK(result.sod == defined_sod(inputs, result.ranking.positions(200), options));
    CHECK(result.lower_bound < result.sod);
    CHECK(result.sod <= result.set_median_sod);
    CHECK_FALSE(result.optimal);
}

TEST_CASE("an exception from the progress function cancels branch and cut") {
    auto const inputs = mallows_rankings(90, 21, 1, {.dispersion = 1, .top = 89}).inputs;
    auto const cancel = [](double share) {
        if (share > 0.48 && share < 0.9) {
            throw std::range_error("cancelled");
        }
    };
    CHECK_THROWS_AS(ranking_median(inputs, {.execution = {1, cancel}}), std::range_error);
}

TEST_CASE("rankings too long for a table are improved, and bounded by the pairs' least costs") {
    // Two voters of three exchange each two neighbours, and all leave out the last item.
    constexpr Element items = 4201;
    std::vector<Element> plain;
    std::vector<Element> exchanged;
    for (Element item = 0; item + 1 < items; ++item) {
        plain.push_back(item);
        exchanged.push_back(item ^ 1);
    }
    auto const wild = Ranking::from_order({5, 0});
    RankingSet const inputs({Ranking::from_order(plain), Ranking::from_order(exchanged), wild},
                            items, {2, 4, 1});
    auto const result = ranking_median(inputs, {.ties = GENERATE(false, true)});
    exchanged.push_back(items - 1);
    CHECK(result.ranking.order() == exchanged);
    CHECK(result.optimal);
}

TEST_CASE("options that rankings with gaps cannot take are refused with the way out") {
    RankingSet const inputs({Ranking::from_order({1})}, 2);
    CHECK_THROWS_WITH(ranking_median(inputs, {.distance = "footrule", .ties = true}),
                      ContainsSubstring("--distance kendall"));
    CHECK_THROWS_WITH(ranking_median(inputs, {.distance = "hamming"}),
                      ContainsSubstring("--distance kendall"));
    CHECK_THROWS_WITH(ranking_distances(inputs, inputs[0]), ContainsSubstring("ranks all 2 items"));
}

TEST_CASE("no items, and inputs that rank none, give a median too") {
    RankingOptions const options = {.distance = GENERATE("kendall", "footrule")};
    CHECK(ranking_median({{Ranking()}, 0}, options).ranking.size() == 0);
    auto const result = ranking_median({{Ranking()}, 30}, options);
    CHECK(result.ranking.size() == 30);
    CHECK(std::ranges::count(result.certain, true) == 0);
}

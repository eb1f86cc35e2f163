#include <map>

#include "definitions.hpp"
#include "support/catch.hpp"

using namespace epitome;

TEST_CASE("groups, ranks with gaps and mean ranks give the same ranking") {
    auto const ranking = Ranking::from_groups({{3}, {}, {4, 0}, {1}});
    CHECK(ranking == Ranking::from_ranks({2.5, 4, NAN, 1, 2.5}));
    CHECK(ranking == Ranking::from_ranks({20, 50, NAN, -7, 20}));
    CHECK(ranking.positions(5) == std::vector<Element>{1, 3, unmatched, 0, 1});
    CHECK(ranking.groups() == std::vector<std::vector<Element>>{{3}, {0, 4}, {1}});
    CHECK(ranking.has_ties());
    CHECK_FALSE(Ranking::from_order({2, 0}).has_ties());
}

TEST_CASE("a ranking refuses an item that recurs, and a set one that it does not have") {
    CHECK_THROWS_WITH(Ranking::from_groups({{1}, {0, 1}}), ContainsSubstring("item 1 twice"));
    CHECK_THROWS_WITH(Ranking::from_order({-1}), ContainsSubstring("counted from 0"));
    CHECK_THROWS_WITH(RankingSet({Ranking::from_order({2})}, 2), ContainsSubstring("only 2"));
    CHECK_THROWS_WITH(RankingSet({Ranking()}, 2, {0}), ContainsSubstring("positive"));
    CHECK_THROWS_WITH(RankingSet({}, 2), ContainsSubstring("at least one"));
}

TEST_CASE("each of Mallows' rankings is as frequent as its distance from the truth says") {
    constexpr std::size_t draws = 42'000;
    auto const drawn = mallows_rankings(3, draws, 5, {.dispersion = 0.5});
    auto const distances = ranking_distances(drawn.inputs, drawn.truth);
    std::map<std::pair<std::vector<Element>, double>, double> counts;
    for (std::size_t k = 0; k < draws; ++k) {
        ++counts[{drawn.inputs[k].order(), distances[k]}];
    }
    REQUIRE(counts.size() == 6);
    for (auto const& [key, count] : counts) {
        double const expected = draws * std::pow(0.5, key.second) / (1.5 * 1.75);
        CHECK(std::abs(count - expected) < 4 * std::sqrt(expected));
    }
}

TEST_CASE("Mallows' rankings are cut as asked, and do not depend on how many are drawn") {
    CHECK(mallows_rankings(20, 1, 1, {.missing_share = 0.25}).inputs[0].size() == 15);
    CHECK(mallows_rankings(20, 1, 1, {.tie_share = 1}).inputs[0].groups().size() == 1);
    MallowsOptions const options = {.missing_share = 0.25, .top = 7, .tie_share = 0.3};
    CHECK(mallows_rankings(20, 3, 1, options).inputs[2].size() == 7);
    CHECK(mallows_rankings(20, 3, 1, options).inputs[2] ==
          mallows_rankings(20, 9, 1, options).inputs[2]);
    CHECK_THROWS_WITH(mallows_rankings(5, 5, 1, {.dispersion = 2}),
                      ContainsSubstring("from 0 to 1"));
}

/// Each stage of the solver alone, on votes that are harder than those of real rankings.
#include "definitions.hpp"
#include "ranking/kemeny/branch_and_cut.hpp"
#include "ranking/kemeny/certainty.hpp"
#include "ranking/kemeny/components.hpp"
#include "ranking/kemeny/kemeny.hpp"
#include "ranking/kemeny/other_optima.hpp"
#include "ranking/kemeny/search.hpp"
#include "ranking/kemeny/subsets.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::detail;
using namespace epitome::test;

namespace {

struct Allowance {
    Execution execution;
    Budget budget{{}, execution};
    Work work{budget, Work::unlimited};
};

/// Independent margins from −spread to spread.
PairVotes random_votes(std::size_t items, int spread, bool ties, std::uint64_t seed) {
    Random random(seed);
    PairVotes votes = {{items, items}, {ties ? items : 0, ties ? items : 0}};
    for (std::size_t a = 0; a < items; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            votes.margins(a, b) = static_cast<int>(random.below(2 * spread + 1)) - spread;
            votes.margins(b, a) = -votes.margins(a, b);
            if (ties) {
                votes.ties(a, b) = votes.ties(b, a) = static_cast<int>(random.below(2 + seed % 2));
            }
        }
    }
    return votes;
}

WeakOrder order_at(Positions const& positions) {
    return order_by(std::vector<Weight>(positions.begin(), positions.end()), true);
}

WeakOrder by_numbers(std::size_t items) {
    return order_by(std::vector<Weight>(items), false);
}

/// A case with its answer: by enumeration with ties, and by the subsets without.
struct Solved {
    PairVotes votes;
    Weight least;
    std::vector<bool> certain;
};

Solved solved_case(std::uint64_t seed) {
    int const spread = 1 + static_cast<int>(seed / 2 % 3);
    if (seed % 2 == 0) {
        auto votes = random_votes(16, spread, false, seed);
        auto const [order, certain] = order_by_subsets(votes);
        return {votes, votes.cost(order), certain};
    }
    static auto const candidates = all_rankings(6, true);
    auto const votes = random_votes(6, spread, true, seed / 2);
    auto const optima =
        optima_among(candidates, [&](auto const& each) { return votes.cost(order_at(each)); });
    return {votes, static_cast<Weight>(optima.sod), optima.certain};
}

}  // namespace

TEST_CASE("branch and cut alone finds the optimum from a poor anchor, with or without loads") {
    Allowance allowance;
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        auto const given = solved_case(seed);
        OrderModel const model(given.votes, by_numbers(given.votes.items()));
        CycleBound bound(model);
        for (std::uint64_t round = 0; round < seed % 5; ++round) {
            bound.improve(allowance.work);
            REQUIRE(model.anchor_cost() + bound.bound() * model.unit() <= given.least);
        }
        Weight best = 0;
        auto const visit = [&](WeakOrder const& order) {
            best = std::min(best, model.cost(order));
            return best - 1;
        };
        REQUIRE(BranchAndCut(model, bound, -1).search(visit, allowance.work) > best - 1);
        REQUIRE(model.anchor_cost() + best * model.unit() == given.least);
    }
}

TEST_CASE("branch and cut that is stopped returns a bound that holds") {
    Allowance allowance;
    int stopped = 0;
    for (std::uint64_t seed = 0; seed < 40; seed += 2) {
        auto const given = solved_case(seed);
        OrderModel const model(given.votes, by_numbers(given.votes.items()));
        Work work(allowance.budget, 5e4 * static_cast<double>(seed));
        double const bound = BranchAndCut(model, CycleBound(model), -1)
                                 .search([](WeakOrder const&) { return -1; }, work);
        stopped += work.spent() ? 1 : 0;
        REQUIRE(model.anchor_cost() + bound * model.unit() <= given.least);
    }
    CHECK(stopped > 5);
}

TEST_CASE("the solver finds just the certain positions, and so does their search from any loads") {
    Allowance allowance;
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        auto const given = solved_case(seed);
        auto const found = kemeny_order(given.votes, by_numbers(given.votes.items()), {});
        REQUIRE(given.votes.cost(found.order) == given.least);
        REQUIRE(found.gap == 0);
        Random random(seed);
        REQUIRE(certain_positions(given.votes, found.order, random, allowance.work) ==
                given.certain);

        OrderModel const model(given.votes, found.order);
        CycleBound bound(model);
        for (std::uint64_t round = 0; round < (given.votes.has_ties() ? 0 : 3) + seed % 5;
             ++round) {
            bound.improve(allowance.work);
        }
        OtherOptima others(model, bound, allowance.work);
        for (std::size_t place = 0; place < model.size(); ++place) {
            REQUIRE(others.is_fixed(place) == given.certain[found.order[place].item]);
        }
    }
}

TEST_CASE("the moves and the regrouping report the true change in cost") {
    Allowance allowance;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        auto const votes = random_votes(25, 2, seed % 2 == 1, seed);
        WeakOrder order = by_numbers(25);
        Random random(seed);
        Weight cost = votes.cost(order);
        cost += search(votes, order, 2, 1'000'000, random, allowance.work);
        REQUIRE(cost == votes.cost(order));
        Weight const change = regroup(votes, order);
        REQUIRE(change <= 0);
        REQUIRE(cost + change == votes.cost(order));
    }
}

TEST_CASE("a level pair joins two components only where every optimum must agree") {
    // 0, 1 and 2 form a cycle above 3 and 4, which are level.
    PairVotes votes = {{5, 5}};
    for (auto const& [a, b] :
         {std::pair(0, 1), {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}, {0, 4}, {1, 4}, {2, 4}}) {
        votes.margins(a, b) = 1;
        votes.margins(b, a) = -1;
    }
    WeakOrder const guide = {{4}, {2}, {3}, {0}, {1}};
    using Components = std::vector<std::vector<Element>>;
    CHECK(strong_components(votes, guide, Agreeing::some_optimum) ==
          Components{{2, 0, 1}, {4}, {3}});
    CHECK(strong_components(votes, guide, Agreeing::every_optimum) ==
          Components{{2, 0, 1}, {4, 3}});
}

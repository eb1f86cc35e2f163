/// Kemeny's median of a `RankingSet`. Up to `most_items_tabled` it is the solver's. Longer rankings
/// are improved a stretch at a time, and bounded by the least cost of each pair.
#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "ranking/completion.hpp"
#include "ranking/distances.hpp"
#include "ranking/groups.hpp"
#include "ranking/kemeny/kemeny.hpp"
#include "ranking/kemeny/search.hpp"
#include "ranking/margins.hpp"

namespace epitome::detail {
namespace {

/// Calls `visit(item, margins, ties)` with each row of the votes, of which it keeps no table.
template <class Visit>
void for_each_row(PairTally const& tally, Execution const& execution, Visit const& visit) {
    std::vector<std::int32_t> margins(tally.inputs().items());
    std::vector<std::int32_t> ties(margins.size());
    for (Element item = 0; item < std::ssize(margins); ++item) {
        tally.count(item, margins, ties);
        visit(item, margins, ties);
        if (item % 16 == 0) {
            report_progress(execution, item / static_cast<double>(margins.size()));
        }
    }
}

// A completed input is Borda's order with the input's items moved to the front. So its cost differs
// from Borda's by what those items pay to overtake all before them, less those they do not
// overtake.
Ranking best_completed_input(PairTally const& tally, RankingOptions const& options,
                             Execution const& execution) {
    RankingSet const& inputs = tally.inputs();
    Completion const completion(inputs, options.unranked, options.ties);
    auto const borda = completion.borda_positions();
    std::vector<Weight> costs(inputs.size());
    for_each_row(tally, execution, [&](Element item, auto& margins, auto& ties) {
        Weight overtaking = 0;
        for (std::size_t other = 0; other < margins.size(); ++other) {
            bool const is_ahead = borda[other] < borda[item];
            margins[other] = is_ahead ? margins[other] : 0;
            ties[other] = is_ahead ? ties[other] : 0;
            overtaking -= margins[other];
        }
        for (auto const [input, begin, end] : tally.mentions(item)) {
            auto const entries = inputs[input].entries();
            Weight cost = 2 * overtaking;
            for (auto const& better : entries.first(options.ties ? begin : end)) {
                cost += 2 * Weight{margins[better.item]};
            }
            for (auto const& tied : entries.subspan(begin, options.ties ? end - begin : 0)) {
                cost += Weight{margins[tied.item]} - ties[tied.item];
            }
            costs[input] += cost;
        }
    });
    return completion.cheapest(inputs, costs);
}

/// The inputs' rankings of the items of `stretch`, numbered by their places in it.
RankingSet restricted(RankingSet const& inputs, std::span<Place const> stretch) {
    std::vector<Element> numbers(inputs.items(), unmatched);
    for (std::size_t place = 0; place < stretch.size(); ++place) {
        numbers[stretch[place].item] = static_cast<Element>(place);
    }
    std::vector<Ranking> rankings;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        std::vector<Element> items;
        std::vector<double> ranks;
        for (auto const [item, position] : inputs[k].entries()) {
            if (numbers[item] != unmatched) {
                items.push_back(numbers[item]);
                ranks.push_back(position);
            }
        }
        rankings.push_back(Ranking::from_ranks(items, ranks));
    }
    return {
        std::move(rankings), stretch.size(), {inputs.weights().begin(), inputs.weights().end()}};
}

void improve_stretch(RankingSet const& inputs, RankingOptions const& options,
                     std::span<Place> stretch, Random& random, Budget& budget) {
    RankingSet const part = restricted(inputs, stretch);
    auto const votes = PairTally(part, options.unranked).table(options.ties, budget.execution());
    WeakOrder const before(stretch.begin(), stretch.end());
    for (std::size_t place = 0; place < stretch.size(); ++place) {
        stretch[place] = {static_cast<Element>(place), stretch[place].tied && votes.has_ties()};
    }
    // Ties that no input has are worth the mean of an order and its reverse, and come back below.
    Work work(budget, 1e8, 0, 0);
    descend(votes, stretch, random, work);
    if (options.ties) {
        regroup(votes, stretch);
    }
    std::ranges::for_each(stretch, [&](Place& place) { place.item = before[place.item].item; });
}

void improve_by_stretches(RankingSet const& inputs, RankingOptions const& options, WeakOrder& order,
                          Budget& budget) {
    constexpr std::size_t length = 1536;
    constexpr int sweeps = 6;
    Random random(options.evolutionary.seed);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        std::size_t end = sweep % 2 == 0 ? length : length / 2;
        for (std::size_t begin = 0; begin < order.size() && !budget.spent(); end += length) {
            for (end = std::min(end, order.size()); end < order.size() && order[end].tied;) {
                ++end;
            }
            if (end - begin <= most_items_tabled) {
                improve_stretch(inputs, options, std::span(order).subspan(begin, end - begin),
                                random, budget);
            }
            begin = end;
        }
    }
}

/// In half votes, how much more the pairs cost than each would alone.
Weight excess_over_minorities(PairTally const& tally, WeakOrder const& order, bool may_tie,
                              Execution const& execution) {
    auto const positions = positions_in(order);
    Weight excess = 0;
    for_each_row(tally, execution, [&](Element item, auto const& margins, auto const& ties) {
        for (Element other = 0; other < item; ++other) {
            Weight const tied = may_tie ? ties[other] : 0;
            Weight const side = std::clamp(positions[other] - positions[item], -1, 1);
            excess += side * side * tied - side * margins[other] -
                      std::min<Weight>(0, tied - std::abs(margins[other]));
        }
    });
    return excess;
}

KemenyOrder long_order(PairTally const& tally, Ranking const& best_input,
                       RankingOptions const& options, KemenyOptions const& solver) {
    Execution const searching = stage_of(solver.execution, 0, 0.5);
    Budget budget(solver.time_limit, searching);
    auto const sod = [&](Ranking const& ranking) {
        auto const distances = kendall_distances(tally.inputs(), ranking, options.unranked);
        return weighted_sum(tally.inputs(), distances);
    };
    WeakOrder order = borda_order(tally.inputs(), options.unranked, options.ties);
    improve_by_stretches(tally.inputs(), options, order, budget);
    if (sod(best_input) < sod(ranking_at(positions_in(order)))) {
        order = weak_order_of(best_input);
    }
    Weight const gap =
        excess_over_minorities(tally, order, options.ties, stage_of(solver.execution, 0.5, 1));
    return {std::move(order), gap};
}

KemenyOrder tabled_order(PairTally const& tally, Ranking const& best_input,
                         RankingOptions const& options, KemenyOptions const& solver) {
    auto const votes = tally.table(options.ties, stage_of(solver.execution, 0, 0));
    WeakOrder const borda = borda_order(tally.inputs(), options.unranked, votes.has_ties());
    WeakOrder const input = weak_order_of(best_input);
    KemenyOrder found =
        kemeny_order(votes, votes.cost(input) < votes.cost(borda) ? input : borda, solver);
    if (options.ties) {
        found.gap += regroup(votes, found.order);
    }
    return found;
}

}  // namespace

FoundRanking kendall_ranking(RankingSet const& inputs, RankingOptions const& options) {
    constexpr double set_median_share = 0.05;
    Stopwatch const stopwatch;
    PairTally const tally(inputs, options.unranked);
    Ranking best_input =
        best_completed_input(tally, options, stage_of(options.execution, 0, set_median_share));
    double const seconds = stopwatch.seconds();
    KemenyOptions solver = {options.evolutionary.seed, options.evolutionary.time_limit,
                            stage_of(options.execution, set_median_share, 1)};
    if (solver.time_limit) {
        *solver.time_limit -= seconds;
    }
    auto const solve = inputs.items() <= most_items_tabled ? tabled_order : long_order;
    auto [order, gap, certain] = solve(tally, best_input, options, solver);
    return {std::move(best_input), ranking_at(positions_in(order)), static_cast<double>(gap) / 2,
            std::move(certain), seconds};
}

}  // namespace epitome::detail

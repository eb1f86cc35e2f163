#include "epitome/ranking/ranking_median.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"
#include "core/stopwatch.hpp"
#include "epitome/median/median.hpp"
#include "median/methods.hpp"
#include "ranking/distances.hpp"
#include "ranking/groups.hpp"
#include "ranking/margins.hpp"

namespace epitome {
namespace {

struct RankingDistance {
    std::string_view name;
    std::vector<double> (*distances)(RankingSet const&, Ranking const&, Unranked);
    detail::FoundRanking (*solve)(RankingSet const&, RankingOptions const&);
    std::size_t most_items;
    bool may_tie;
};

constexpr std::array ranking_distance_table = {
    RankingDistance{"footrule", detail::footrule_distances, detail::footrule_ranking, 10'000,
                    false},
    RankingDistance{"kendall", detail::kendall_distances, detail::kendall_ranking, 100'000, true},
};

struct RankingMethod {
    std::string_view name;
    bool gives_best_input;
};

/// Those that take rankings with ties or unranked items. The first is the default.
constexpr std::array ranking_methods = {RankingMethod{"minimisation", false},
                                        RankingMethod{"set-median", true}};

RankingMethod const& ranking_method(std::string const& name) {
    if (name.empty()) {
        return ranking_methods.front();
    }
    auto const known = median_method_names();
    auto const& spelt = known[index_of_name("method", name, known)];
    auto const* const method = std::ranges::find(ranking_methods, spelt, &RankingMethod::name);
    if (method == ranking_methods.end()) {
        throw InputError(fmt::format("the method {} takes no ties or unranked items; use {}", spelt,
                                     fmt::join(names_of(ranking_methods), " or ")));
    }
    return *method;
}

RankingResult median_of_permutations(RankingSet const& inputs, RankingOptions const& options) {
    Matrix<Element> images(inputs.size(), inputs.items());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (auto const [item, position] : inputs[k].entries()) {
            images(k, item) = position;
        }
    }
    auto found = median(
        {std::move(images), inputs.items(), {inputs.weights().begin(), inputs.weights().end()}},
        {.method = options.method,
         .distance = options.distance,
         .evolutionary = options.evolutionary,
         .execution = options.execution});
    return {.ranking = detail::ranking_at(found.correspondence),
            .method = std::move(found.method),
            .sod = found.sod,
            .lower_bound = found.lower_bound,
            .optimal = found.optimal,
            .set_median_sod = found.set_median_sod,
            .distances = std::move(found.distances),
            .certain = std::move(found.certain),
            .seconds = found.seconds};
}

/// With equal inputs merged, since the work grows with the square of each one's length.
RankingSet distinct_inputs(RankingSet const& inputs) {
    std::vector<std::size_t> order(inputs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t k, std::size_t l) {
        return std::ranges::lexicographical_compare(inputs[k].entries(), inputs[l].entries());
    });
    std::vector<Ranking> rankings;
    std::vector<Weight> weights;
    for (std::size_t const k : order) {
        if (rankings.empty() || rankings.back() != inputs[k]) {
            rankings.push_back(inputs[k]);
            weights.push_back(0);
        }
        weights.back() += inputs.weights()[k];
    }
    return {std::move(rankings), inputs.items(), std::move(weights)};
}

RankingResult median_of_any(RankingSet const& inputs, RankingDistance const& distance,
                            RankingOptions const& options) {
    check_ranking_options(options, inputs.items());
    auto const& method = ranking_method(options.method);
    Stopwatch const stopwatch;
    RankingSet const distinct = distinct_inputs(inputs);
    auto const found = distance.solve(distinct, options);
    RankingResult result = {
        .ranking = method.gives_best_input ? found.best_input : found.ranking,
        .method = std::string(method.name),
        .certain = found.certain,
        .seconds = method.gives_best_input ? found.seconds_to_best_input : stopwatch.seconds()};
    auto const sod_of = [&](Ranking const& ranking) {
        return detail::weighted_sum(distinct,
                                    distance.distances(distinct, ranking, options.unranked));
    };
    result.distances = distance.distances(inputs, result.ranking, options.unranked);
    result.sod = detail::weighted_sum(inputs, result.distances);
    result.set_median_sod = sod_of(found.best_input);
    result.lower_bound = (method.gives_best_input ? sod_of(found.ranking) : result.sod) - found.gap;
    result.optimal = found.gap == 0 && result.sod == result.lower_bound;
    result.certain.resize(inputs.items());
    auto const given = result.ranking.positions(inputs.items());
    for (auto const [item, position] : found.ranking.entries()) {
        result.certain[item] = result.certain[item] && given[item] == position;
    }
    return result;
}

void check_ranks_all(RankingSet const& inputs, Ranking const& candidate) {
    if (std::ranges::count(candidate.positions(inputs.items()), unmatched) > 0) {
        throw InputError(fmt::format("a median ranks all {} items, but this one ranks {}",
                                     inputs.items(), candidate.size()));
    }
}

}  // namespace

double detail::weighted_sum(RankingSet const& inputs, std::span<double const> distances) {
    __int128 halves = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        halves +=
            static_cast<__int128>(inputs.weights()[k]) * static_cast<Weight>(2 * distances[k]);
    }
    return static_cast<double>(halves) / 2;
}

void check_ranking_options(RankingOptions const& options, std::size_t items) {
    auto const& distance = find_by_name(ranking_distance_table, "distance", options.distance);
    if (options.ties && !distance.may_tie) {
        throw InputError(fmt::format("a median under {} has no ties; ", distance.name) +
                         mention("ties") + " goes with " + mention("distance", "kendall"));
    }
    static_cast<void>(ranking_method(options.method));
    detail::check_evolutionary_options(options.evolutionary);
    if (items > distance.most_items) {
        throw InputError(fmt::format(
            "with ties or unranked items, the {} distance takes at most {} items, not {}",
            distance.name, distance.most_items, items));
    }
}

RankingResult ranking_median(RankingSet const& inputs, RankingOptions const& options) {
    auto const& distance = find_by_name(ranking_distance_table, "distance", options.distance);
    RankingResult result = inputs.all_permutations() && !options.ties
                               ? median_of_permutations(inputs, options)
                               : median_of_any(inputs, distance, options);
    result.margins = ranking_margins(inputs, result.ranking, options.unranked);
    return result;
}

std::vector<double> ranking_distances(RankingSet const& inputs, Ranking const& candidate,
                                      RankingOptions const& options) {
    check_ranks_all(inputs, candidate);
    return find_by_name(ranking_distance_table, "distance", options.distance)
        .distances(inputs, candidate, options.unranked);
}

std::vector<Weight> ranking_margins(RankingSet const& inputs, Ranking const& candidate,
                                    Unranked unranked) {
    check_ranks_all(inputs, candidate);
    return detail::margins_over_next(inputs, unranked, candidate);
}

std::vector<std::string> ranking_distance_names() {
    return names_of(ranking_distance_table);
}

}  // namespace epitome

#include "median/job/named_median.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "correspondence/side_data.hpp"
#include "epitome/median/registry.hpp"
#include "median/check_options.hpp"
#include "median/exact/listed.hpp"

namespace epitome {

using namespace detail;

namespace {

/// Throws InputError if `source` lost its position in input `k` to another source.
void check_is_no_tie(NumberedProblem const& problem, std::size_t k, Element source,
                     std::string const& distance) {
    auto const& origin = problem.origins[k];
    auto const lost = std::ranges::find(origin.conflicting, source, &ElementPair::first);
    if (lost == origin.conflicting.end()) {
        return;
    }
    auto const input = problem.inputs[k];
    auto const rival = static_cast<Element>(std::ranges::find(input, lost->second) - input.begin());
    throw InputError({origin.name, origin.conflict_lines[lost - origin.conflicting.begin()]},
                     fmt::format("the distance {} needs rankings without ties, but '{}' and '{}' "
                                 "tie at the position '{}'",
                                 distance, problem.sources[rival], problem.sources[source],
                                 problem.targets[lost->second]));
}

/// The one-to-one rule would keep any one of an item's positions.
void check_no_item_recurs(NumberedProblem const& problem, std::string const& distance) {
    for (std::size_t k = 0; k < problem.origins.size(); ++k) {
        auto const& origin = problem.origins[k];
        for (std::size_t i = 0; i < origin.conflicting.size(); ++i) {
            if (Element const item = origin.conflicting[i].first;
                problem.inputs[k][item] != unmatched) {
                throw InputError(
                    {origin.name, origin.conflict_lines[i]},
                    fmt::format(
                        "the distance {} needs rankings, but '{}' has several positions. If this "
                        "table holds several rankings, call the column that tells them apart judge",
                        distance, problem.sources[item]));
            }
        }
    }
}

/// The targets that the first input uses, once it is sure that all inputs rank all sources on them.
std::vector<Element> positions_of_rankings(NumberedProblem const& problem,
                                           std::string const& distance) {
    auto const& inputs = problem.inputs;
    auto const refuse = [&](std::size_t k, std::string const& cause) {
        throw InputError({problem.origins[k].name},
                         fmt::format("the distance {} needs full rankings (permutations) of the "
                                     "same elements, but {}",
                                     distance, cause));
    };
    std::vector<bool> is_position(inputs.targets());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (Element source = 0; std::cmp_less(source, inputs.sources()); ++source) {
            Element const target = inputs[k][source];
            if (target == unmatched) {
                check_is_no_tie(problem, k, source, distance);
                refuse(k, fmt::format("this input gives '{}' no position of its own",
                                      problem.sources[source]));
            } else if (k == 0) {
                is_position[target] = true;
            } else if (!is_position[target]) {
                refuse(k, fmt::format("this input has the position '{}', which {} has not",
                                      problem.targets[target], problem.origins[0].name));
            }
        }
    }
    if (!problem.targets.are_numbers()) {
        throw InputError(fmt::format(
            "the distance {} needs rankings, whose targets are positions, but '{}' is not a number",
            distance, problem.targets[static_cast<Element>(inputs.targets() - 1)]));
    }
    Correspondence positions(inputs[0].begin(), inputs[0].end());
    std::ranges::sort(positions);
    return positions;
}

RankingOptions ranking_options_of(MedianOptions const& options) {
    return {options.distance, options.method,       options.unranked,
            options.ties,     options.evolutionary, options.execution};
}

/// The figures of a ranking that the caller's own method has found.
RankingResult judged(CorrespondenceView answer, RankingSet const& inputs,
                     MedianOptions const& options) {
    auto rules = ranking_options_of(options);
    RankingResult result = {
        .ranking = Ranking::from_ranks(std::vector<double>(answer.begin(), answer.end())),
        .method = std::exchange(rules.method, {}),
        .certain = std::vector<bool>(inputs.items())};
    if (answer.size() != inputs.items() ||
        std::ranges::any_of(answer, [](Element at) { return at < 0; })) {
        throw InputError(
            fmt::format("the method {} must return a position for each of the {} items",
                        options.method, inputs.items()));
    }
    if (result.ranking.has_ties() && !options.ties) {
        throw InputError(fmt::format("the method {} returned a tie, which needs ", options.method) +
                         mention("ties"));
    }
    result.distances = ranking_distances(inputs, result.ranking, rules);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        result.sod += static_cast<double>(inputs.weights()[k]) * result.distances[k];
    }
    if (options.with_lower_bound) {
        auto const best = ranking_median(inputs, rules);
        result.lower_bound = best.lower_bound;
        result.set_median_sod = best.set_median_sod;
    }
    result.optimal = result.sod == result.lower_bound;
    return result;
}

/// `targets` has the target of each position, or is empty if they are the same.
MedianResult median_of_any_rankings(NumberedProblem const& problem, RankingSet const& inputs,
                                    std::span<Element const> targets,
                                    MedianOptions const& options) {
    check_median_options(options, 0, 0, true);
    if (!traits_of_distance(options.distance).takes_any_rankings) {
        throw InputError(
            fmt::format("the distance {} takes no rankings with ties or unranked items. Give ",
                        options.distance) +
            mention("distance", RankingOptions().distance));
    }
    auto found = options.own_method
                     ? judged(options.own_method(problem.inputs, options), inputs, options)
                     : ranking_median(inputs, ranking_options_of(options));
    MedianResult result = {.correspondence = found.ranking.positions(inputs.items()),
                           .method = std::move(found.method),
                           .sod = found.sod,
                           .lower_bound = found.lower_bound,
                           .optimal = found.optimal,
                           .set_median_sod = found.set_median_sod,
                           .distances = std::move(found.distances),
                           .votes = std::vector<Weight>(inputs.items()),
                           .certain = std::move(found.certain),
                           .seconds = found.seconds};
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (auto const [item, position] : inputs[k].entries()) {
            result.votes[item] += position == result.correspondence[item] ? inputs.weights()[k] : 0;
        }
    }
    for (Element& position : result.correspondence) {
        position = targets.empty() ? position : targets[position];
    }
    return result;
}

MedianResult median_of_rankings(NumberedProblem const& problem, MedianOptions options) {
    if (problem.rankings) {
        return median_of_any_rankings(problem, *problem.rankings, {}, options);
    }
    if (options.ties) {
        return median_of_any_rankings(problem, rankings_of(problem, options.distance),
                                      positions_of_rankings(problem, options.distance), options);
    }
    check_no_item_recurs(problem, options.distance);
    if (problem.inputs.all_permutations() && problem.targets.are_counted()) {
        return median(problem.inputs, options);
    }
    auto const positions = positions_of_rankings(problem, options.distance);
    std::vector<std::string> names;
    std::vector<double> values;
    for (Element const position : positions) {
        names.push_back(problem.targets[position]);
        values.push_back(problem.targets.value(position));
    }
    auto const is_gap = [](double before, double after) { return after - before != 1; };
    if (traits_of_distance(options.distance).measures_positions &&
        std::ranges::adjacent_find(values, is_gap) != values.end()) {
        // The footrule between uneven positions is the distance between one attribute, at a cost
        // for staying unmatched that never pays.
        options.distance = "attribute";
        options.attributes = {values.data(), values.size(), 1};
        options.unmatched_cost = 2 * (values.back() - values.front()) + 1;
    }
    auto result = median(with_targets(problem, ElementNames(names)), options);
    for (Element& image : result.correspondence) {
        image = image == unmatched ? unmatched : positions[image];
    }
    return result;
}

void scale_to_whole_weights(MedianOptions& options, Weight scale) {
    if (options.min_votes && *options.min_votes > 0) {
        // No pair has more votes than that, so the cap changes nothing but cannot overflow.
        Weight const out_of_reach = CorrespondenceSet::max_total_weight / scale + 1;
        options.min_votes = std::min(*options.min_votes, out_of_reach) * scale;
    }
    for (auto* rule : {&options.evolutionary.sod_threshold, &options.evolutionary.min_gain}) {
        if (*rule) {
            **rule *= static_cast<double>(scale);
        }
    }
    if (auto& on_iteration = options.evolutionary.on_iteration; on_iteration && scale != 1) {
        on_iteration = [report = on_iteration, scale](double sod) {
            report(sod / static_cast<double>(scale));
        };
    }
}

MedianResult in_users_weights(MedianResult result, Weight scale) {
    for (double* sum : {&result.sod, &result.lower_bound, &result.set_median_sod}) {
        *sum /= static_cast<double>(scale);
    }
    return result;
}

}  // namespace

RankingSet rankings_of(NumberedProblem const& problem, std::string const& distance) {
    if (problem.rankings) {
        return *problem.rankings;
    }
    check_no_item_recurs(problem, distance);
    std::ignore = positions_of_rankings(problem, distance);
    auto const& inputs = problem.inputs;
    std::vector<Ranking> rankings;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        rankings.push_back(
            Ranking::from_ranks(std::vector<double>(inputs[k].begin(), inputs[k].end())));
    }
    return {
        std::move(rankings), inputs.sources(), {inputs.weights().begin(), inputs.weights().end()}};
}

MedianResult median_of(NumberedProblem const& problem, MedianOptions options) {
    auto const traits = traits_of_distance(options.distance);
    if (traits.needs_attributes) {
        options.attributes = problem.attributes;
    }
    if (traits.needs_graphs) {
        options.source_graph = problem.source_graph;
        options.target_graph = problem.target_graph;
    }
    scale_to_whole_weights(options, problem.weight_scale);
    if (!problem.lists.empty()) {
        ListedSet const inputs{problem.lists, problem.inputs.weights(), problem.sources.size(),
                               problem.targets.size()};
        return in_users_weights(median_of_lists(inputs, options), problem.weight_scale);
    }
    auto result = traits.needs_rankings || problem.rankings ? median_of_rankings(problem, options)
                                                            : median(problem.inputs, options);
    return in_users_weights(std::move(result), problem.weight_scale);
}

MedianResult median_of(NumberedProblem const& problem, DistanceFunctions const& distance,
                       MedianOptions options) {
    if (!problem.lists.empty()) {
        throw InputError("a distance of your own needs a problem from number_elements");
    }
    scale_to_whole_weights(options, problem.weight_scale);
    return in_users_weights(median_under(distance, problem.inputs, options), problem.weight_scale);
}

}  // namespace epitome

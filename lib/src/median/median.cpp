#include "epitome/median/median.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/registry.hpp"
#include "core/stopwatch.hpp"
#include "epitome/median/distance.hpp"
#include "epitome/median/registry.hpp"
#include "epitome/median/separable.hpp"
#include "epitome/ranking/ranking_median.hpp"
#include "median/check_options.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/ranked_inputs.hpp"
#include "median/exact/listed.hpp"
#include "median/methods.hpp"
#include "ranking/footrule_costs.hpp"
#include "ranking/inversions.hpp"
#include "ranking/kemeny/subsets.hpp"
#include "ranking/margins.hpp"

namespace epitome {
namespace {

using namespace detail;

enum class Kind { exact, dense_hamming, approximate };

struct Method {
    std::string name;
    std::function<MedianResult(MedianTask const&)> run;
    Kind kind;
    bool is_added = false;  ///< By a program. It takes correspondences only.
};

Registry<Method>& methods() {
    auto const dense_by = [](AssignmentSolver solver) {
        return [solver](MedianTask const& task) { return minimise_hamming(task, solver); };
    };
    static Registry<Method> registry(
        "method",
        {
            {"minimisation", run_minimisation, Kind::exact},
            {"evolutionary", run_evolutionary, Kind::approximate},
            {"set-median", run_set_median, Kind::approximate},
            {"minimisation-dense", dense_by(AssignmentSolver::jonker_volgenant),
             Kind::dense_hamming},
            {"minimisation-hungarian", dense_by(AssignmentSolver::hungarian), Kind::dense_hamming},
        });
    return registry;
}

Method method_of(std::string const& name, MedianMethod const& own) {
    return {name, [name, own](MedianTask const& task) { return run_added_method(task, name, own); },
            Kind::approximate, true};
}

/// The most sources times targets for which a distance's exact median is found.
struct ExactReach {
    std::size_t quickly;  ///< In about a second, so that it can be the other methods' bound.
    std::size_t at_all;
    std::string_view in_words;
    bool goes_on_a_budget =
        false;  ///< Beyond `at_all`, by a method that may stop before its proof.
};

constexpr std::size_t any_size = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kemeny_pairs = most_subset_items * most_subset_items;
constexpr ExactReach sparse = {any_size, any_size, ""};
constexpr ExactReach dense = {1'000'000, max_dense_pairs, "10,000 sources times 10,000 targets"};
constexpr ExactReach subsets = {kemeny_pairs, kemeny_pairs, "", true};

struct Distance {
    std::string name;
    std::function<ObjectivePointer(Binding const&)> bind;
    DistanceTraits traits = {};
    std::optional<ExactReach> exact = {};
    std::optional<Sides> hamming = {};
    bool bound_may_fail = false;             ///< See `MedianTask`.
    RankingDistances of_rankings = nullptr;  ///< Set if it takes ties and unranked items.
    bool may_tie = false;                    ///< Whether its median may.
};

Registry<Distance>& distances() {
    static Registry<Distance> registry(
        "distance", {
                        {"hamming", bind_hamming, {}, sparse, Sides::sources},
                        {"hamming-both", bind_hamming_both, {}, sparse, Sides::both},
                        {.name = "footrule",
                         .bind = bind_footrule,
                         .traits = {.needs_rankings = true,
                                    .measures_positions = true,
                                    .takes_any_rankings = true},
                         .exact = dense,
                         .of_rankings = footrule_distances},
                        {.name = "kendall",
                         .bind = bind_kendall,
                         .traits = {.needs_rankings = true, .takes_any_rankings = true},
                         .exact = subsets,
                         .of_rankings = kendall_distances,
                         .may_tie = true},
                        {.name = "attribute",
                         .bind = bind_attribute,
                         .traits = {.needs_attributes = true},
                         .exact = dense,
                         .bound_may_fail = true},
                        {"structure", bind_structure, {.needs_graphs = true}},
                        {.name = "graph",
                         .bind = bind_graph,
                         .traits = {.needs_graphs = true, .compares_graphs = true},
                         .exact = dense,
                         .bound_may_fail = true},
                    });
    return registry;
}

bool is_exact_at(Distance const& distance, std::size_t pairs) {
    return distance.exact && pairs <= distance.exact->at_all;
}

bool is_quickly_exact_at(Distance const& distance, std::size_t pairs) {
    return distance.exact && pairs <= distance.exact->quickly;
}

bool is_budgeted(Distance const& distance) {
    return distance.exact && distance.exact->goes_on_a_budget;
}

void check_exact_method(Distance const& distance, std::size_t sources, std::size_t targets) {
    if (is_exact_at(distance, sources * targets) || is_budgeted(distance)) {
        return;
    }
    auto const cause = distance.exact
                           ? fmt::format("the exact median under {} takes at most {}, not {} by {}",
                                         distance.name, distance.exact->in_words, sources, targets)
                           : fmt::format("the {} distance has no exact median", distance.name);
    throw InputError(cause + "; use the method evolutionary, which also gives a lower bound");
}

/// The method that the options ask for, once they are known to fit each other and the sizes.
Method checked_method(MedianOptions const& options, Distance const& distance, std::size_t sources,
                      std::size_t targets) {
    constexpr double largest_lambda = 1e6;
    std::string_view name = options.method;
    if (name.empty()) {
        // An exact method cannot stop early, so under a time limit it must be quick.
        auto const is_exact = options.evolutionary.time_limit ? is_quickly_exact_at : is_exact_at;
        bool const tries_proof = is_budgeted(distance) && !asks_for_search(options.evolutionary);
        name =
            tries_proof || is_exact(distance, sources * targets) ? "minimisation" : "evolutionary";
    }
    auto method =
        options.own_method ? method_of(options.method, options.own_method) : methods().at(name);
    if (!distance.hamming && (options.min_votes || method.kind == Kind::dense_hamming)) {
        throw InputError(fmt::format("{} goes only with the distances hamming and hamming-both",
                                     options.min_votes ? "a minimum of votes" : method.name));
    }
    if (options.min_votes && method.kind == Kind::approximate) {
        throw InputError(
            fmt::format("a minimum of votes needs the method minimisation, not {}", method.name));
    }
    if ((options.ties && !distance.may_tie) ||
        (options.unranked != Unranked::last && distance.of_rankings == nullptr)) {
        throw InputError(mention(options.ties ? "ties" : "unranked") +
                         " is for rankings, and needs " +
                         mention("distance", RankingOptions().distance));
    }
    if (options.min_votes && *options.min_votes < 1) {
        throw InputError("the minimum of votes must be at least 1");
    }
    if (method.kind != Kind::approximate) {
        check_exact_method(distance, sources, targets);
    }
    if (method.kind == Kind::dense_hamming && sources * targets > dense.at_all) {
        throw InputError(fmt::format("{} takes at most {}; use the method minimisation",
                                     method.name, dense.in_words));
    }
    if (!(options.lambda >= 0 && options.lambda <= largest_lambda)) {
        throw InputError(
            fmt::format("lambda must be from 0 to {}, not {}", largest_lambda, options.lambda));
    }
    check_evolutionary_options(options.evolutionary);
    return method;
}

InputError not_rankings(Distance const& distance, std::string const& cause) {
    return InputError(fmt::format(
        "the {} distance needs complete rankings, each a permutation of the same items, "
        "but {}; the hamming distance takes partial correspondences",
        distance.name, cause));
}

std::string why_not_permutations(CorrespondenceSet const& inputs) {
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (auto const count = std::ranges::count(inputs[k], unmatched); count > 0) {
            return fmt::format("input {} leaves {} of the {} sources unmatched", k + 1, count,
                               inputs.sources());
        }
    }
    return fmt::format("there are {} sources and {} targets", inputs.sources(), inputs.targets());
}

/// To wake a thread takes longer than the loops of a small median.
Execution execution_for(std::size_t images, Execution execution) {
    constexpr std::size_t fewest_images_shared = 2000;
    if (images < fewest_images_shared && (execution.threads == 0 || thread_count(execution) > 1)) {
        execution.threads = 1;
    }
    return execution;
}

/// Where there are `rankings`, `inputs` has only their weights.
MedianResult solve(CorrespondenceSet const& inputs, RankingSet const* rankings,
                   Distance const& distance, MedianOptions const& options) {
    if (distance.traits.needs_rankings && !inputs.all_permutations()) {
        throw not_rankings(distance, why_not_permutations(inputs));
    }
    std::size_t const sources = rankings != nullptr ? rankings->items() : inputs.sources();
    std::size_t const targets = rankings != nullptr ? rankings->items() : inputs.targets();
    auto const method = checked_method(options, distance, sources, targets);
    Execution const execution = execution_for(inputs.size() * sources, options.execution);
    Stopwatch const stopwatch;
    auto const objective = distance.bind({inputs, options, stage_of(execution, 0, 0), rankings});
    MedianResult result =
        method.run({*objective, distance.hamming, is_quickly_exact_at(distance, sources * targets),
                    distance.bound_may_fail, options, execution, stopwatch.seconds(),
                    rankings != nullptr || options.ties});
    result.method = method.name;
    result.certain.resize(sources);
    objective->describe(result, stage_of(execution, 1, 1));
    report_progress(execution, 1);
    return result;
}

Distance const& distance_of_rankings(std::string const& name) {
    auto const& distance = distances().at(name);
    if (distance.of_rankings == nullptr) {
        throw InputError(
            fmt::format("the distance {} takes no rankings with ties or unranked items. Give ",
                        name) +
            mention("distance", RankingOptions().distance));
    }
    return distance;
}

void check_ranks_all(RankingSet const& inputs, Ranking const& candidate) {
    if (std::ranges::count(candidate.positions(inputs.items()), unmatched) > 0) {
        throw InputError(fmt::format("a median ranks all {} items, but this one ranks {}",
                                     inputs.items(), candidate.size()));
    }
}

}  // namespace

MedianResult median(CorrespondenceSet const& inputs, MedianOptions const& options) {
    return solve(inputs, nullptr, distances().at(options.distance), options);
}

std::vector<Correspondence> weighted_means(CorrespondenceSet const& two, int count,
                                           MedianOptions const& options) {
    constexpr int most_means = 1000;
    if (two.size() != 2 || count < 1 || count > most_means) {
        throw InputError(fmt::format(
            "weighted means are of two correspondences, and 1 to {} in number", most_means));
    }
    auto const& distance = distances().at(options.distance);
    if (distance.traits.needs_rankings && !two.all_permutations()) {
        throw not_rankings(distance, why_not_permutations(two));
    }
    Random random(options.evolutionary.seed);
    return distance.bind({two, options, options.execution})
        ->weighted_means(two[0], two[1], count, random);
}

MedianResult median_of_rankings(RankingSet const& inputs, MedianOptions const& options) {
    if (!inputs.all_permutations() && !options.own_method && !options.method.empty() &&
        methods().at(options.method).is_added) {
        throw InputError(
            fmt::format("the method {} takes no ties or unranked items", options.method));
    }
    CorrespondenceSet const weights({inputs.size(), 0}, 0,
                                    {inputs.weights().begin(), inputs.weights().end()});
    return solve(weights, &inputs, distance_of_rankings(options.distance), options);
}

MedianResult ranking_median(RankingSet const& inputs, RankingOptions const& options) {
    return median_of_rankings(inputs, {.method = options.method,
                                       .distance = options.distance,
                                       .evolutionary = options.evolutionary,
                                       .execution = options.execution,
                                       .unranked = options.unranked,
                                       .ties = options.ties});
}

std::vector<double> ranking_distances(RankingSet const& inputs, Ranking const& candidate,
                                      RankingOptions const& options) {
    check_ranks_all(inputs, candidate);
    return distance_of_rankings(options.distance).of_rankings(inputs, candidate, options.unranked);
}

std::vector<Weight> ranking_margins(RankingSet const& inputs, Ranking const& candidate,
                                    Unranked unranked) {
    check_ranks_all(inputs, candidate);
    return margins_over_next(inputs, unranked, candidate);
}

bool asks_for_search(EvolutionaryOptions const& options) {
    EvolutionaryOptions const usual;
    return options.variant != usual.variant || options.omega != usual.omega || options.iterations ||
           options.sod_threshold || options.min_gain;
}

MedianResult detail::median_under(DistanceFunctions const& functions,
                                  CorrespondenceSet const& inputs, MedianOptions const& options) {
    if (options.attributes.rows() > 0 || options.unmatched_cost || options.source_graph ||
        options.target_graph || options.graphs || options.lambda != MedianOptions{}.lambda) {
        throw InputError(
            "attributes, an unmatched cost, graphs and lambda are for the built-in distances; "
            "a distance of your own holds its own data");
    }
    auto const bind = [&](Binding const&) { return bind_own(inputs, functions); };
    return solve(inputs, nullptr, {.name = "given", .bind = bind, .bound_may_fail = true}, options);
}

bool detail::takes_listed_inputs(MedianOptions const& options) {
    return distances().at(options.distance).hamming && !options.own_method &&
           (options.method.empty() || methods().at(options.method).kind == Kind::exact);
}

MedianResult detail::median_of_lists(ListedSet const& inputs, MedianOptions const& options) {
    auto const& distance = distances().at(options.distance);
    auto const method = checked_method(options, distance, inputs.sources, inputs.targets);
    auto result = minimise_lists(inputs, {*distance.hamming, options.min_votes, options.execution});
    result.method = method.name;
    return result;
}

void check_median_options(MedianOptions const& options, std::size_t sources, std::size_t targets,
                          bool all_permutations) {
    auto const& distance = distances().at(options.distance);
    if (distance.traits.needs_rankings && !all_permutations) {
        throw not_rankings(distance, "the inputs leave elements unmatched");
    }
    std::ignore = checked_method(options, distance, sources, targets);
}

bool has_exact_method(std::string_view distance, std::size_t sources, std::size_t targets) {
    return is_exact_at(distances().at(distance), sources * targets);
}

void add_median_method(std::string const& name, MedianMethod const& method) {
    methods().add(method_of(name, method));
}

void add_distance(std::string name, DistanceFactory factory, DistanceTraits traits) {
    auto bind = [factory = std::move(factory)](Binding const& binding) {
        return bind_own(binding.inputs, factory(binding.inputs, binding.options));
    };
    distances().add({.name = std::move(name),
                     .bind = std::move(bind),
                     .traits = traits,
                     .bound_may_fail = true});
}

DistanceTraits traits_of_distance(std::string_view name) {
    return distances().at(name).traits;
}

std::vector<std::string> median_method_names() {
    return methods().names();
}

std::vector<std::string> distance_names() {
    return distances().names();
}

}  // namespace epitome

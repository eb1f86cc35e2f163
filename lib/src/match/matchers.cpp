#include "match/matchers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/registry.hpp"
#include "core/stopwatch.hpp"

namespace epitome {
namespace detail {
namespace {

Registry<RegisteredMatcher>& matchers() {
    static constexpr Needs positions = {"positions",
                                        [](Comparison const& g) { return g.dimensions() > 0; }};
    static constexpr Needs plane = {"positions in a plane",
                                    [](Comparison const& g) { return g.dimensions() == 2; }};
    static constexpr Needs arcs = {"edges or positions",
                                   [](Comparison const& g) { return g.has_arcs(); }};
    static constexpr Needs values = {"attributes or positions",
                                     [](Comparison const& g) { return g.has_node_values(); }};
    static constexpr Needs both = {"edges, and attributes or positions", [](Comparison const& g) {
                                       return g.has_node_values() && g.has_own_edges;
                                   }};
    static Registry<RegisteredMatcher> registry("matcher",
                                                {
                                                    {"attributes", match_attributes, values},
                                                    {"greedy", match_greedily, values},
                                                    {"neighbours", match_neighbourhoods, both},
                                                    {"edges", match_edges, both},
                                                    {"coordinates", match_coordinates, positions},
                                                    {"signature", match_signatures},
                                                    {"shape-context", match_shape_contexts, plane},
                                                    {"spectral", match_spectrally, positions},
                                                    {"annealing", match_by_annealing, positions},
                                                    {"growth", match_by_growth, arcs},
                                                    {"rrwm", match_by_random_walks, arcs},
                                                });
    return registry;
}

std::vector<RegisteredMatcher const*> chosen_matchers(std::vector<std::string> const& names,
                                                      Comparison const& graphs) {
    std::vector<RegisteredMatcher const*> chosen;
    for (auto const& name : names) {
        bool const is_all = same_name(name, "all");
        for (auto const& each : is_all ? matcher_names() : std::vector{name}) {
            auto const& matcher = matcher_named(each);
            if (!is_all && !matcher.needs.are_met(graphs)) {
                throw InputError(fmt::format("the matcher {} needs two graphs with {}",
                                             matcher.name, matcher.needs.in_words));
            }
            if (matcher.needs.are_met(graphs) && std::ranges::count(chosen, &matcher) == 0) {
                chosen.push_back(&matcher);
            }
        }
    }
    return chosen;
}

}  // namespace

RegisteredMatcher const& matcher_named(std::string const& name) {
    return matchers().at(name);
}

}  // namespace detail

void check_matcher_output(MatcherOutput const& output, AttributedGraphs const& graphs) {
    try {
        std::ignore =
            CorrespondenceSet({output.correspondence, 1, graphs.source.nodes}, graphs.target.nodes);
    } catch (InputError const&) {
        throw InputError(
            fmt::format("the matcher {} must return an image or -1 for each of the {} "
                        "sources, and none of the {} targets twice",
                        output.name, graphs.source.nodes, graphs.target.nodes));
    }
}

std::vector<std::string> matchers_that_suit(AttributedGraphs const& graphs) {
    auto const chosen =
        detail::chosen_matchers({"all"}, detail::compare(graphs.source, graphs.target));
    std::vector<std::string> names(chosen.size());
    std::ranges::transform(chosen, names.begin(), &detail::RegisteredMatcher::name);
    return names;
}

void add_matcher(std::string name, Matcher matcher) {
    if (same_name(name, "all")) {
        throw InputError("a new matcher needs a name of its own, not 'all'");
    }
    auto run = [name, matcher = std::move(matcher)](detail::MatchTask const& task) {
        MatcherOutput const output{
            name, matcher(task.given.source, task.given.target, task.random.bits())};
        check_matcher_output(output, task.given);
        return output.correspondence;
    };
    detail::matchers().add({std::move(name), std::move(run)});
}

std::vector<std::string> matcher_names() {
    return detail::matchers().names();
}

std::vector<MatcherOutput> run_matchers(AttributedGraphs const& graphs,
                                        MatchOptions const& options) {
    auto const compared = detail::compare(graphs.source, graphs.target);
    auto const chosen = detail::chosen_matchers(options.matchers, compared);
    std::vector<MatcherOutput> outputs(chosen.size());
    auto const execution =
        detail::sharing(options.execution, graphs.source.nodes * graphs.target.nodes);
    parallel_for(chosen.size(), execution, [&](std::size_t k, int) {
        Stopwatch const stopwatch;
        Random random(derive_key(options.seed, chosen[k]->name));
        outputs[k] = {chosen[k]->name, chosen[k]->run({graphs, compared, random}),
                      stopwatch.seconds()};
    });
    return outputs;
}

}  // namespace epitome

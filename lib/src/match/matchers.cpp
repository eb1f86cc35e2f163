#include "match/matchers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/registry.hpp"
#include "core/stopwatch.hpp"

namespace epitome {
namespace detail {
namespace {

bool has_positions(Comparison const& graphs) {
    return graphs.dimensions() > 0;
}

bool has_plane_positions(Comparison const& graphs) {
    return graphs.dimensions() == 2;
}

bool has_node_values(Comparison const& graphs) {
    return has_positions(graphs) || graphs.source.node_features.columns() > 0;
}

bool has_arcs(Comparison const& graphs) {
    return graphs.has_arcs();
}

bool has_values_and_edges(Comparison const& graphs) {
    return has_node_values(graphs) && graphs.has_own_edges;
}

Registry<RegisteredMatcher>& matchers() {
    static Registry<RegisteredMatcher> registry(
        "matcher",
        {
            {"attributes", match_attributes, has_node_values, "attributes or positions"},
            {"greedy", match_greedily, has_node_values, "attributes or positions"},
            {"neighbours", match_neighbourhoods, has_values_and_edges,
             "edges, and attributes or positions"},
            {"edges", match_edges, has_values_and_edges, "edges, and attributes or positions"},
            {"coordinates", match_coordinates, has_positions, "positions"},
            {"signature", match_signatures},
            {"shape-context", match_shape_contexts, has_plane_positions, "positions in a plane"},
            {"spectral", match_spectrally, has_positions, "positions"},
            {"annealing", match_by_annealing, has_positions, "positions"},
            {"growth", match_by_growth, has_arcs, "edges or positions"},
            {"rrwm", match_by_random_walks, has_arcs, "edges or positions"},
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
            if (!is_all && !matcher.suits(graphs)) {
                throw InputError(fmt::format("the matcher {} needs two graphs with {}",
                                             matcher.name, matcher.needs));
            }
            if (matcher.suits(graphs) && std::ranges::count(chosen, &matcher) == 0) {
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

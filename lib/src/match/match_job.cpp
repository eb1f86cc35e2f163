#include "epitome/jobs/match_job.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "correspondence/side_data.hpp"
#include "median/job/graph_problem.hpp"

namespace epitome {
namespace {

void drop_attributes(GraphsToMatch& graphs) {
    std::vector<std::vector<Attribute>*> lists;
    std::vector<std::string> names;
    for (auto* const graph : {&graphs.source, &graphs.target}) {
        lists.push_back(&graph->edge_attributes);
        if (auto& whole = graph->attributed) {
            lists.insert(lists.end(), {&whole->node_attributes, &whole->edge_attributes});
        }
    }
    for (auto const* const list : lists) {
        std::ranges::move(names_of(*list), std::back_inserter(names));
    }
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    for (auto const& name : graphs.ignore) {
        std::ignore = index_of_name("attribute", name, names);
        for (auto* const list : lists) {
            std::erase_if(*list, [&](Attribute const& each) { return same_name(each.name, name); });
        }
    }
}

/// Every node is known, so a name that is none is a mistake.
void check_reference(NamedInput const& reference, NumberedProblem const& problem) {
    auto const* const pairs = std::get_if<PairList>(&reference.content);
    for (std::size_t i = 0; pairs != nullptr && i < pairs->size(); ++i) {
        auto const pair = (*pairs)[i];
        bool const has_source = problem.sources.find(pair.source) != unmatched;
        if (has_source && problem.targets.find(pair.target) != unmatched) {
            continue;
        }
        auto const& nodes = has_source ? problem.targets : problem.sources;
        Message message = fmt::format(
            "the {} graph has no node {}; its first is {}", has_source ? "target" : "source",
            excerpt(has_source ? pair.target : pair.source), excerpt(nodes[0]));
        if (problem.base == 0) {
            message += ". If you count the points from 1, give " + mention("base", "1");
        }
        throw InputError(
            {reference.name, i < reference.pair_lines.size() ? reference.pair_lines[i] : 0},
            message);
    }
}

CorrespondenceReport report_on_images(CorrespondenceView images, NumberedProblem const& problem) {
    return {
        images.size() - std::ranges::count(images, unmatched),
        problem.reference ? std::optional(accuracy_of(images, *problem.reference)) : std::nullopt};
}

}  // namespace

Options options_of(MatchRequest& request) {
    auto choices = matcher_names();
    choices.insert(choices.begin(), "all");
    return {
        {.name = "matchers",
         .field = request.options.matchers,
         .help = "Those that vote",
         .placeholder = "NAME",
         .choices = std::move(choices)},
        {"ignore", request.graphs.ignore, "Attributes that are not to be compared", "NAME"},
        {"lambda", request.options.lambda, "The weight of the graphs against the votes", "X", 0,
         1e6},
        {"base", request.graphs.base, "What points without names count from", "N", 0, 1},
        {"seed", request.options.seed, "For the matchers that draw lots", "N"},
    };
}

NumberedProblem number_graphs(GraphsToMatch graphs) {
    drop_attributes(graphs);
    auto const is_counted = [](NamedGraph const& graph) {
        return graph.attributed && !graph.nodes;
    };
    bool const counts = is_counted(graphs.source) || is_counted(graphs.target);
    auto const source = detail::completed(std::move(graphs.source), graphs.base);
    auto const target = detail::completed(std::move(graphs.target), graphs.base);
    NumberedProblem problem{.inputs = {{1, source.nodes->size(), unmatched}, target.nodes->size()},
                            .sources = ElementNames(*source.nodes),
                            .targets = ElementNames(*target.nodes),
                            .origins = {{"no matcher"}},
                            .base = counts ? std::optional(graphs.base) : std::nullopt,
                            .warnings = detail::warnings_of_unshared(source, target)};
    problem.graphs = std::make_shared<AttributedGraphs const>(AttributedGraphs{
        detail::graph_on(source, problem.sources), detail::graph_on(target, problem.targets)});
    if (graphs.reference) {
        check_reference(*graphs.reference, problem);
        problem.reference =
            detail::number_reference(std::move(*graphs.reference), problem.sources, problem.targets,
                                     problem.base, problem.warnings);
    }
    return problem;
}

MedianReport run_match(MatchRequest request) {
    Stopwatch const clock;
    MedianReport report{.problem = number_graphs(std::move(request.graphs)), .distance = "graph"};
    report.seconds_to_number = clock.seconds();
    auto& problem = report.problem;
    report.warnings = problem.warnings;
    if (request.on_numbered) {
        request.on_numbered(problem);
    }
    auto [outputs, result] = match(*problem.graphs, request.options);
    problem.inputs = correspondences_of(outputs, problem.targets.size());
    problem.origins.clear();
    for (auto const& output : outputs) {
        problem.origins.push_back({output.name});
        report.inputs.push_back(report_on_images(output.correspondence, problem));
    }
    report.input_count = std::ssize(outputs);
    report.median = report_on_images(result.correspondence, problem);
    report.result = std::move(result);
    report.result.seconds = clock.seconds() - report.seconds_to_number;
    return report;
}

}  // namespace epitome

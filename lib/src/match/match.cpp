#include "epitome/match/match.hpp"

#include "core/parallel.hpp"

namespace epitome {

CorrespondenceSet correspondences_of(std::span<MatcherOutput const> outputs, std::size_t targets) {
    if (outputs.empty()) {
        throw InputError("there is no matcher to run");
    }
    std::vector<Element> images;
    for (auto const& output : outputs) {
        images.insert(images.end(), output.correspondence.begin(), output.correspondence.end());
    }
    return {{std::move(images), outputs.size(), outputs.front().correspondence.size()}, targets};
}

MatchResult match(AttributedGraphs graphs, MatchOptions const& options) {
    auto const shared = std::make_shared<AttributedGraphs const>(std::move(graphs));
    auto first_stage = options;
    first_stage.execution = stage_of(options.execution, 0, 0.7);
    MatchResult result{run_matchers(*shared, first_stage)};
    MedianOptions second_stage;
    second_stage.distance = "graph";
    second_stage.lambda = options.lambda;
    second_stage.execution = stage_of(options.execution, 0.7, 1);
    second_stage.graphs = shared;
    result.median = median(correspondences_of(result.matchers, shared->target.nodes), second_stage);
    return result;
}

}  // namespace epitome

#include "epitome/jobs/numbered_problem.hpp"

#include "correspondence/image_rows.hpp"
#include "correspondence/numbering.hpp"
#include "correspondence/orientation.hpp"
#include "correspondence/side_data.hpp"
#include "correspondence/stacking.hpp"
#include "correspondence/weights.hpp"

namespace epitome {

using namespace detail;

namespace {

NumberedProblem number_inputs(NamedProblem& named, bool takes_lists, Execution const& execution) {
    if (named.inputs.empty()) {
        throw InputError("a median needs at least one input");
    }
    std::vector<Message> warnings;
    auto const base = settle_bases(named, warnings);
    auto whole = whole_weights(named, warnings);
    auto origins = origins_of(named.inputs);

    auto stacked = stack_as_numbers(named.inputs);
    if (!stacked) {
        auto listed = list_by_name(std::move(named.inputs), execution);
        warn_of_misplaced_names(listed, origins, warnings, execution);
        stacked = stack_by_name(std::move(listed), origins, takes_lists, execution);
    }
    named.inputs.clear();
    auto const targets = stacked->lists.empty() ? stacked->targets.size() : 0;
    return {.inputs = {std::move(stacked->images), targets, std::move(whole.weights)},
            .sources = std::move(stacked->sources),
            .targets = std::move(stacked->targets),
            .origins = std::move(origins),
            .weight_scale = whole.scale,
            .base = base,
            .warnings = std::move(warnings),
            .lists = std::move(stacked->lists)};
}

}  // namespace

NumberedProblem number_elements(NamedProblem problem) {
    return number_in_layout(std::move(problem), false, {.threads = 1});
}

NumberedProblem detail::number_in_layout(NamedProblem problem, bool takes_lists,
                                         Execution const& execution) {
    auto numbered = number_inputs(problem, takes_lists, execution);
    if (problem.source_graph) {
        numbered.source_graph = number_graph(*problem.source_graph, numbered.sources, "source",
                                             problem.allow_unknown, numbered.warnings);
    }
    if (problem.attributes) {
        attach_attributes(numbered, *problem.attributes, problem.allow_unknown);
    }
    if (problem.target_graph) {
        numbered.target_graph = number_graph(*problem.target_graph, numbered.targets, "target",
                                             problem.allow_unknown, numbered.warnings);
    }
    if (problem.reference) {
        numbered.reference = number_reference(std::move(*problem.reference), numbered.sources,
                                              numbered.targets, numbered.base, numbered.warnings);
    }
    return numbered;
}

}  // namespace epitome

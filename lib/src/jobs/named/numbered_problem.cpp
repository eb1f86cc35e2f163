#include "epitome/jobs/numbered_problem.hpp"

#include "jobs/named/image_rows.hpp"
#include "jobs/named/orientation.hpp"
#include "jobs/named/side_data.hpp"
#include "jobs/named/stacking.hpp"
#include "jobs/named/weights.hpp"

namespace epitome {

using namespace detail;

namespace {

std::vector<InputOrigin> origins_of(std::span<NamedInput const> inputs) {
    std::vector<InputOrigin> origins;
    for (auto const& input : inputs) {
        auto const counts = counts_of(input);
        for (std::size_t row = 0; row < counts.size(); ++row) {
            origins.push_back({.name = counts.size() == 1 ? input.name : name_of_row(input, row),
                               .is_one_of_many = counts.size() > 1,
                               .count = counts[row],
                               .other_relations = input.other_relations});
        }
    }
    return origins;
}

NumberedProblem number_inputs(NamedProblem& named) {
    if (named.inputs.empty()) {
        throw InputError("a median needs at least one input");
    }
    std::vector<Message> warnings;
    auto const base = settle_base(named.inputs, named.base, warnings);
    if (auto const length = length_of_rows(named.inputs)) {
        for (auto const& input : named.inputs) {
            warn_of_other_base(input, *base, *length, warnings);
        }
        if (named.reference) {
            warn_of_other_base(*named.reference, *base, *length, warnings);
        }
    }
    auto whole = whole_weights(named, warnings);
    auto origins = origins_of(named.inputs);

    auto stacked = stack_as_numbers(named.inputs);
    bool const has_names = !stacked;
    if (has_names) {
        stacked = stack_by_name(named.inputs, origins);
    }
    named.inputs.clear();
    NumberedProblem problem{
        .inputs = {std::move(stacked->images), stacked->targets.size(), std::move(whole.weights)},
        .sources = std::move(stacked->sources),
        .targets = std::move(stacked->targets),
        .origins = std::move(origins),
        .weight_scale = whole.scale,
        .base = base,
        .warnings = std::move(warnings)};
    if (has_names) {
        warn_of_misplaced_names(problem);
    }
    return problem;
}

}  // namespace

NumberedProblem number_elements(NamedProblem problem) {
    auto numbered = number_inputs(problem);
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
        attach_reference(numbered, std::move(*problem.reference));
    }
    return numbered;
}

}  // namespace epitome

#include "workloads/consensus_method.hpp"

#include <map>
#include <variant>

#include <fmt/format.h>

#include "epitome/jobs/consensus_job.hpp"
#include "epitome/median/registry.hpp"
#include "settings/option_keys.hpp"

namespace epitome::experiments {
namespace {

std::vector<std::optional<std::size_t>> families_in(Settings const& method, std::size_t inputs,
                                                    std::vector<std::string> names) {
    if (!method.has("family")) {
        return {};
    }
    while (names.size() < inputs) {
        names.push_back(fmt::format("input {}", names.size() + 1));
    }
    return declared_families(method.names("family"), names);
}

}  // namespace

WholeInputs whole_inputs(std::vector<NamedInput> const& lists, NumberedProblem const& problem) {
    std::map<std::string_view, PairList const*> by_name;
    for (auto const& input : lists) {
        by_name[input.name] = std::get_if<PairList>(&input.content);
    }
    WholeInputs whole;
    if (problem.origins.size() > max_consensus_inputs) {
        return whole;
    }
    for (auto const& origin : problem.origins) {
        whole.names.push_back(origin.name);
        auto& alignment = whole.alignments.emplace_back();
        auto const* const pairs = by_name[origin.name];
        bool says_more = origin.dropped() > 0;
        for (std::size_t i = 1; pairs != nullptr && i < pairs->size(); ++i) {
            says_more = says_more || (*pairs)[i].confidence != (*pairs)[0].confidence;
        }
        for (std::size_t i = 0; pairs != nullptr && says_more && i < pairs->size(); ++i) {
            auto const [source, target, confidence] = (*pairs)[i];
            Proposal const pair{problem.sources.find(source), problem.targets.find(target),
                                confidence};
            // A table of attributes need not list a target that only dropped pairs have.
            if (pair.source != unmatched && pair.target != unmatched) {
                alignment.push_back(pair);
            }
        }
    }
    return whole;
}

std::vector<Key> consensus_keys() {
    ConsensusRequest request;
    auto const all = options_of(request);
    Options options = {find_option(all, "one-to-one"), find_option(all, "family")};
    for (auto& option : options) {
        option.methods = {std::string(consensus_method)};
    }
    return keys_of(options, Scope::method);
}

void check_consensus(Settings const& method, std::size_t inputs, WholeInputs const& whole) {
    if (traits_of_distance(method.text("distance")).needs_rankings) {
        method.reject("name", fmt::format("a consensus leaves doubtful elements unmatched, so {} "
                                          "cannot measure it",
                                          method.text("distance")));
    }
    if (inputs > max_consensus_inputs) {
        method.reject("name", fmt::format("a consensus takes at most {} inputs, not {}",
                                          max_consensus_inputs, inputs));
    }
    try {
        std::ignore = families_in(method, inputs, whole.names);
    } catch (InputError const& misfit) {
        method.reject("family", misfit.message().worded(as_key));
    }
}

Consensus consensus_of(CorrespondenceSet const& inputs, WholeInputs const& whole,
                       Settings const& method, bool one_to_one, Execution const& execution) {
    auto alignments = whole.alignments;
    alignments.resize(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (alignments[k].empty()) {
            alignments[k] = alignment_of(inputs[k]);
        }
    }
    return consensus(alignments, {.one_to_one = one_to_one,
                                  .families = families_in(method, inputs.size(), whole.names),
                                  .execution = execution});
}

}  // namespace epitome::experiments

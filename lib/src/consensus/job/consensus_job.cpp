#include "epitome/jobs/consensus_job.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "consensus/candidates.hpp"
#include "consensus/job/families.hpp"
#include "consensus/job/labels.hpp"
#include "consensus/job/verdicts.hpp"
#include "core/parallel.hpp"
#include "correspondence/accuracy.hpp"
#include "correspondence/image_rows.hpp"
#include "correspondence/orientation.hpp"
#include "correspondence/side_data.hpp"
#include "correspondence/stacking.hpp"
#include "correspondence/weights.hpp"
#include "epitome/jobs/median_job.hpp"

namespace epitome {
namespace {

std::vector<ConsensusInput> labelled_inputs(std::span<InputOrigin const> origins) {
    detail::check_input_count(origins.size());
    std::string_view shared = origins.front().name;
    for (auto const& origin : origins) {
        shared = {shared.begin(), std::ranges::mismatch(shared, origin.name).in1};
    }
    std::vector<ConsensusInput> inputs;
    for (auto const& origin : origins) {
        inputs.push_back({origin.name, origin.name.substr(shared.rfind('/') + 1)});
    }
    return inputs;
}

/// For each correspondence in the inputs.
std::vector<PairList> take_labels(std::span<NamedInput> inputs) {
    std::vector<PairList> labels;
    for (auto& input : inputs) {
        labels.resize(labels.size() + detail::counts_of(input).size());
        if (input.labels.size() > 0) {
            labels.back() = std::move(input.labels);
        }
    }
    return labels;
}

void score_consensus(ConsensusReport& report, Reference const& truth) {
    auto const& result = report.result;
    std::vector<detail::Scorer> inputs(report.inputs.size(), detail::Scorer(truth));
    for (std::size_t i = 0; i < result.pairs.size(); ++i) {
        auto const& pair = result.pairs[i];
        for (auto const k : result.proposers(i)) {
            inputs[k].add({pair.source, pair.target});
        }
    }
    report.accuracy = accuracy_of(result, truth);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        report.inputs[k].accuracy = inputs[k].accuracy();
    }
}

/// The model knows a true pair by the agreement of unlike inputs, and cannot do without it.
void warn_of_thin_evidence(ConsensusReport& report) {
    auto const& result = report.result;
    std::size_t distinct = 0;
    bool any_agree = false;
    for (std::size_t k = 0; k < result.inputs.size(); ++k) {
        auto const earlier = result.agreement.row(k).first(k);
        bool const is_empty = result.inputs[k].pairs == 0;
        distinct += !is_empty && std::ranges::count(earlier, 1.0) == 0 ? 1 : 0;
        any_agree = any_agree || std::ranges::any_of(earlier, [](double x) { return x > 0; });
    }
    if (distinct == 0) {
        return;
    }
    if (distinct < 3 || !any_agree) {
        report.warnings.push_back(
            (distinct < 3 ? fmt::format("only {}", distinct == 1 ? "one input is distinct"
                                                                 : "two inputs are distinct")
                          : "no two inputs share a pair") +
            ", so the probabilities are little more than guesses. Add inputs, or verdicts with " +
            mention("review"));
    }
}

}  // namespace

Options options_of(ConsensusRequest& request) {
    return {
        {"one-to-one", request.one_to_one, "Keep each element in at most one pair"},
        {"family", request.families,
         "These inputs have one vote between them, whatever their pairs show", "NAME=GLOB"},
        {"review", request.review, "Choose so many pairs whose verdicts would help most", "N"},
        find_option(options_of(request.problem), "base"),
    };
}

std::vector<std::optional<std::size_t>> declared_families(std::span<std::string const> declarations,
                                                          std::span<std::string const> names) {
    std::vector<InputOrigin> origins;
    for (auto const& name : names) {
        origins.push_back({name});
    }
    auto inputs = labelled_inputs(origins);
    return detail::declare_families(declarations, inputs);
}

Accuracy accuracy_of(Consensus const& result, Reference const& truth) {
    detail::Scorer scorer(truth);
    for (auto const& pair : result.pairs) {
        if (pair.kept) {
            scorer.add({pair.source, pair.target});
        }
    }
    return scorer.accuracy();
}

ConsensusReport run_consensus(ConsensusRequest request) {
    auto& problem = request.problem;
    auto& verdicts = request.verdicts;
    std::erase_if(verdicts, [](auto const& each) { return each.verdict == Verdict::none; });

    ConsensusReport report;
    auto& warnings = report.warnings;
    report.base = detail::settle_bases(problem, warnings);
    auto origins = detail::origins_of(problem.inputs);
    report.inputs = labelled_inputs(origins);
    auto families = detail::declare_families(request.families, report.inputs);

    auto const labels = take_labels(problem.inputs);
    problem.inputs.push_back({"", detail::pairs_to_add(verdicts)});
    auto const numbering = stage_of(request.execution, 0, 0);
    auto listed = detail::list_by_name(std::move(problem.inputs), numbering);
    listed.lists.pop_back();
    detail::restore_names(verdicts, listed, warnings);
    detail::check_verdicts_agree(verdicts, request.one_to_one);
    detail::warn_of_misplaced_names(listed, origins, warnings, numbering);
    report.labels = detail::labels_of_elements(listed, labels, request.labels, warnings);

    ConsensusOptions const options{request.one_to_one, std::move(families),
                                   detail::number_verdicts(verdicts, listed), request.review,
                                   request.execution};
    report.result = detail::consensus_of_lists(
        std::move(listed.lists), {listed.sources.size(), listed.targets.size()}, options);
    report.sources = std::move(listed.sources);
    report.targets = std::move(listed.targets);
    if (problem.reference) {
        score_consensus(report,
                        detail::number_reference(std::move(*problem.reference), report.sources,
                                                 report.targets, report.base, warnings));
    }
    detail::name_found_families(report);
    detail::note_unproposed_pairs(verdicts, report);
    warn_of_thin_evidence(report);
    return report;
}

}  // namespace epitome

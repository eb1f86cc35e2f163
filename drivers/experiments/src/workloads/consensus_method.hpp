/// The method `consensus` of the median workload.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/consensus/consensus.hpp"
#include "epitome/jobs/numbered_problem.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

inline constexpr std::string_view consensus_method = "consensus";

/// What a consensus uses of a set of files, and a median does not.
struct WholeInputs {
    std::vector<std::string> names;  ///< Empty for generated inputs.
    /// For each input, all its pairs with their confidences. Empty where its images say as much.
    std::vector<Alignment> alignments;
};

/// `lists` are the problem's inputs as they were read. Those that are rows may be left out.
[[nodiscard]] WholeInputs whole_inputs(std::vector<NamedInput> const& lists,
                                       NumberedProblem const& problem);

[[nodiscard]] std::vector<Key> consensus_keys();

/// Throws InputError at the config's line if the method cannot take such inputs.
void check_consensus(Settings const& method, std::size_t inputs, WholeInputs const& whole);

[[nodiscard]] Consensus consensus_of(CorrespondenceSet const& inputs, WholeInputs const& whole,
                                     Settings const& method, bool one_to_one,
                                     Execution const& execution);

}  // namespace epitome::experiments

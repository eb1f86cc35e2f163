/// What the elements of a consensus are called for a curator.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "correspondence/listed_inputs.hpp"
#include "epitome/jobs/consensus_job.hpp"

namespace epitome::detail {

/// `ConsensusReport::labels`. `of_inputs` has the `NamedInput::labels` of each list, and `given`
/// goes before them. Where inputs differ, the first label in the order of the bytes is taken, so
/// the order of the inputs has no effect.
[[nodiscard]] std::array<std::vector<std::string>, 2> labels_of_elements(
    ListedInputs const& inputs, std::span<PairList const> of_inputs, ElementLabels const& given,
    std::vector<Message>& warnings);

}  // namespace epitome::detail

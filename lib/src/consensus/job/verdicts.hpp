/// From a curator's sheet to the pairs that it means.
#pragma once

#include <span>
#include <vector>

#include "correspondence/listed_inputs.hpp"
#include "epitome/jobs/consensus_job.hpp"

namespace epitome::detail {

/// Gives back its own names to each verdict whose id is that of a proposed pair. Throws InputError
/// where the names and the id stand for different pairs, and no spreadsheet can be the cause.
void restore_names(std::span<NamedVerdict> verdicts, ListedInputs const& inputs,
                   std::vector<Message>& warnings);

/// Throws InputError, with both places, at two verdicts that cannot both hold.
void check_verdicts_agree(std::span<NamedVerdict const> verdicts, bool one_to_one);

/// The confirmed pairs that are meant as they are written, and so may have elements of their own.
[[nodiscard]] PairList pairs_to_add(std::span<NamedVerdict const> verdicts);

/// Leaves out those with an unknown element.
[[nodiscard]] std::vector<PairVerdict> number_verdicts(std::span<NamedVerdict const> verdicts,
                                                       ListedInputs const& inputs);

/// Warns of the verdicts on pairs that no input has, and lists the rejections among them.
void note_unproposed_pairs(std::span<NamedVerdict const> verdicts, ConsensusReport& report);

}  // namespace epitome::detail

/// The families of a consensus's inputs, by name.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "epitome/jobs/consensus_job.hpp"

namespace epitome::detail {

/// Gives each input the family that `declarations` put it in, and returns the families' numbers,
/// which follow their names. Throws InputError for a glob that fits no input, and for an input that
/// is put in two families.
[[nodiscard]] std::vector<std::optional<std::size_t>> declare_families(
    std::span<std::string const> declarations, std::span<ConsensusInput> inputs);

/// Calls each family that was found by the first of its labels, and warns of exact copies.
void name_found_families(ConsensusReport& report);

}  // namespace epitome::detail

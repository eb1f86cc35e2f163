#pragma once

#include <optional>

#include "epitome/assignment/assignment.hpp"
#include "epitome/median/median.hpp"
#include "epitome/median/minimisation.hpp"

namespace epitome::detail {

/// As `Objective::exact_median`, by the sparse solver or else by the given dense one. `optimal` is
/// the verifier's word, and its pass also gives the votes, the distances and the set median's SOD.
[[nodiscard]] MedianResult verified_hamming_median(
    CorrespondenceSet const& inputs, MinimisationOptions const& options,
    std::optional<AssignmentSolver> dense_solver = {});

}  // namespace epitome::detail

/// The exact generalised median under the Hamming distance.
///
/// Let a pair have v votes, and let inputs of weight a leave its source unmatched and of weight b
/// its target. To add the pair to a correspondence gains
///
///     v − a            under Sides::sources,
///     2v − a − b       under Sides::both,
///     2(v − V) + 1     under `min_votes` V, whatever the sides.
///
/// The median is a matching of the greatest gain. Only voted pairs can gain, so memory is O(N M).
///
/// Ties: the median holds only pairs of positive gain, except that a median of permutations
/// (without `min_votes`) is completed to one, the spare sources taking the spare targets in order.
/// Which of several optima comes out depends on the inputs and the elements' numbers alone, never
/// on the order of the inputs, the threads or the processor.
///
/// Moreno-García, Serratosa and Cortés (2016). The paper solves a dense assignment; the optimum is
/// the same.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "epitome/assignment/assignment.hpp"
#include "epitome/core/execution.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/hamming.hpp"

namespace epitome {

struct MinimisationOptions {
    Sides sides = Sides::sources;
    std::optional<Weight> min_votes = {};  ///< At least 1.
    Execution execution = {};
};

/// No dual is negative, and no pair gains more than the sum of its two duals. So no matching gains
/// more than all duals together, and one that gains as much is optimal.
struct Certificate {
    std::vector<std::int32_t> source_duals;
    std::vector<std::int32_t> target_duals;
};

struct ExactMedian {
    Correspondence correspondence;
    Weight sod = 0;  ///< The least possible, unless `min_votes` is set.
    Certificate certificate;
};

[[nodiscard]] ExactMedian minimisation_median(CorrespondenceSet const& inputs,
                                              MinimisationOptions const& options = {});

/// The paper's form, as a reference: one dense assignment, in cubic time. Ties may fall otherwise.
/// Throws InputError above `max_dense_pairs` (separable.hpp).
[[nodiscard]] ExactMedian dense_minimisation_median(
    CorrespondenceSet const& inputs, MinimisationOptions const& options = {},
    AssignmentSolver solver = AssignmentSolver::jonker_volgenant);

/// Whether `median` is one-to-one, has the SOD that it states and is proved optimal by its
/// certificate. It recounts the votes in O(N M), with none of the solver's code.
[[nodiscard]] bool verify_median(CorrespondenceSet const& inputs, ExactMedian const& median,
                                 MinimisationOptions const& options = {});

/// Per source, whether its pair in the optimal `median` is in every optimal correspondence, partial
/// ones included. So an unmatched source is never certain, nor is a pair that gains nothing, such
/// as one that only completes a permutation. Time is O(N M).
[[nodiscard]] std::vector<bool> certain_pairs(CorrespondenceSet const& inputs,
                                              ExactMedian const& median,
                                              MinimisationOptions const& options = {});

}  // namespace epitome

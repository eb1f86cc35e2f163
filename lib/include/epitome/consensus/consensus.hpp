/// Which of the pairs that several alignments propose are true.
///
/// Each pair gets a probability from the inputs alone: who proposes it, how confidently, against
/// which rivals, and how reliable and how alike those inputs seem. A curator's verdicts fix their
/// pairs and correct the probabilities of the others. The consensus is the set of the greatest
/// expected F1, taken as twice the sum of its probabilities over its size plus the sum of all
/// probabilities.
///
/// An exact copy of an input changes no probability, and nor does the order of the inputs or of
/// their pairs. For a given number of inputs, time and memory are linear in the pairs, but for
/// sorting and for the matching under `one_to_one`. docs/methods/consensus.md has the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/median/correspondence.hpp"

namespace epitome {

/// Every two inputs are compared, so there is a limit to their number.
inline constexpr std::size_t max_consensus_inputs = 2000;

struct Proposal {
    Element source = 0;
    Element target = 0;
    double confidence = 1;  ///< It is only compared with those of the same input.
};

/// An element may be in several pairs. A repeated pair counts once, with its greatest confidence.
using Alignment = std::vector<Proposal>;

/// A pair that is `unsure` keeps its estimate, and is not put up for review again.
enum class Verdict : std::uint8_t { none, yes, no, unsure };

struct PairVerdict {
    Element source = 0;
    Element target = 0;
    Verdict verdict = Verdict::none;
};

struct ConsensusOptions {
    bool one_to_one = false;

    /// Empty, or one entry for each input. Inputs with the same number have one vote between them
    /// and are related to no other. The family of an input without a number is found from its
    /// pairs.
    std::vector<std::optional<std::size_t>> families = {};

    /// A `yes` may name a pair that no input proposes, which it adds.
    std::vector<PairVerdict> verdicts = {};

    std::size_t review = 0;  ///< How many pairs to put in the queue.
    Execution execution = {};
};

struct ConsensusPair {
    Element source = 0;
    Element target = 0;
    double probability = 0;  ///< Exactly 0 or 1 only after a verdict.
    bool kept = false;
    Verdict verdict = Verdict::none;
    std::uint32_t coalition = 0;  ///< An index into `Consensus::coalitions`.
};

/// What the probabilities imply for a set of pairs. True pairs that no input proposes are unknown,
/// so the recall is that among the proposed pairs.
struct ExpectedAccuracy {
    std::size_t pairs = 0;
    double precision = 0;
    double recall = 0;
    double f1 = 0;
};

struct Consensus {
    std::vector<ConsensusPair> pairs;  ///< Kept or not, by source and then by target.
    ExpectedAccuracy kept;

    std::vector<ExpectedAccuracy> inputs;
    std::vector<std::size_t> families;  ///< For each input, the first input of its family.
    Matrix<double> agreement;  ///< For two inputs, the pairs of both over the pairs of either.

    /// Indices into `pairs` of those whose verdicts would help most, the most useful first.
    std::vector<std::size_t> queue;

    /// Each set of inputs that are the proposers of some pair.
    std::vector<std::vector<std::uint32_t>> coalitions;

    /// The inputs that propose `pairs[pair]`, in rising order.
    [[nodiscard]] std::span<std::uint32_t const> proposers(std::size_t pair) const {
        return coalitions[pairs[pair].coalition];
    }
};

/// Elements are counted from 0, and memory grows with the largest.
///
/// Throws InputError for no inputs or too many, a negative element, a confidence that is NaN, a
/// pair with both `yes` and `no`, or under `one_to_one` two confirmed pairs that share an element.
[[nodiscard]] Consensus consensus(std::span<Alignment const> inputs,
                                  ConsensusOptions const& options = {});

/// The pairs of a correspondence, all of one confidence.
[[nodiscard]] Alignment alignment_of(CorrespondenceView images);

/// The kept pairs of a consensus that is one-to-one, as the images of so many sources.
[[nodiscard]] Correspondence correspondence_of(Consensus const& one_to_one, std::size_t sources);

}  // namespace epitome

/// The pairs that a consensus chooses from, with the votes for each.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "consensus/voters.hpp"
#include "epitome/consensus/consensus.hpp"

namespace epitome::detail {

/// A distinct input. Voters are numbered in an order that their contents fix, so that no sum and no
/// tie depends on the order of the inputs.
using Voter = std::uint32_t;

/// The source for side 0, and the target for side 1.
[[nodiscard]] inline Element end_of(ConsensusPair const& pair, std::size_t side) {
    return side == 0 ? pair.source : pair.target;
}

/// The voters for some pair, and no others. Most of the model is worked out once for each.
struct Coalition {
    std::vector<Voter> voters;  ///< In rising order. Empty for a pair that a verdict added.
    std::size_t pairs = 0;
    std::uint64_t bits = 0;  ///< One for each of the voters below 64.

    [[nodiscard]] bool has(Voter voter) const {
        return voter < 64 ? (bits >> voter & 1) != 0 : std::ranges::binary_search(voters, voter);
    }
};

struct Candidates {
    /// Checks the families and the verdicts as `consensus` promises. `counts` are those of the
    /// sources and the targets.
    Candidates(std::vector<NumberedPairs> inputs, std::array<std::size_t, 2> counts,
               ConsensusOptions const& options);

    std::vector<Voter> voter_of_input;
    std::vector<std::size_t> voter_sizes;
    std::vector<std::optional<std::size_t>> declared_families;  ///< For each voter.

    /// By source and then by target. Their probabilities are the latest estimates.
    std::vector<ConsensusPair> pairs;
    std::vector<Coalition> coalitions;
    std::array<std::size_t, 2> elements = {};  ///< How many sources and targets there are.

    /// One pair's after another, and where each pair's start. Both are empty if all votes are 0.
    LargeVector<Vote> all_votes;
    LargeVector<std::uint32_t> first_votes;

    [[nodiscard]] std::size_t size() const { return pairs.size(); }
    [[nodiscard]] std::size_t voters() const { return voter_sizes.size(); }

    /// That of the i-th voter of the pair's coalition.
    [[nodiscard]] Vote vote(std::size_t pair, std::size_t i) const {
        return all_votes.empty() ? Vote{} : all_votes[first_votes[pair] + i];
    }

    [[nodiscard]] std::span<Voter const> voters_of(std::size_t pair) const {
        return coalitions[pairs[pair].coalition].voters;
    }

    /// For each coalition, the sum of `value_of(index)` over its pairs.
    template <class ValueOf>
    [[nodiscard]] std::vector<double> by_coalition(ValueOf const& value_of) const {
        std::vector<double> sums(coalitions.size());
        for (std::size_t pair = 0; pair < size(); ++pair) {
            sums[pairs[pair].coalition] += value_of(pair);
        }
        return sums;
    }
    /// For each voter, the sum of the values of the coalitions that it is in.
    [[nodiscard]] std::vector<double> by_voter(std::span<double const> of_coalitions) const;
};

/// The pairs that a thread takes at a time.
inline constexpr std::size_t pairs_in_chunk = 16384;

/// Throws InputError unless a consensus takes so many inputs.
void check_input_count(std::size_t inputs);

/// `consensus`, for inputs whose elements are below `counts` and whose confidences are numbers.
[[nodiscard]] Consensus consensus_of_lists(std::vector<NumberedPairs> inputs,
                                           std::array<std::size_t, 2> counts,
                                           ConsensusOptions const& options);

}  // namespace epitome::detail

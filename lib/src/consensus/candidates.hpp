/// The pairs that a consensus chooses from, with the votes for each.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "epitome/consensus/consensus.hpp"

namespace epitome::detail {

/// A distinct input. Voters are numbered in an order that their contents fix, so that no sum and no
/// tie depends on the order of the inputs.
using Voter = std::uint32_t;

struct Vote {
    Voter voter = 0;
    /// The place of its confidence among those of the voter, from -1/2 to 1/2. Ties share the mean.
    float rank = 0;
    /// The confidences of the voter's other pairs with this source or target, over this one's.
    float own_rivals = 0;
};

struct Candidate {
    std::array<Element, 2> ends = {};  ///< The source and the target.
    std::uint32_t coalition = 0;
    Verdict verdict = Verdict::none;
};

/// The voters for some pair, and no others. Most of the model is worked out once for each.
struct Coalition {
    std::vector<Voter> voters;  ///< In rising order. Empty for a pair that a verdict added.
    std::size_t pairs = 0;
};

struct Candidates {
    /// Checks the inputs, the families and the verdicts as `consensus` promises.
    Candidates(std::span<Alignment const> inputs, ConsensusOptions const& options);

    std::vector<Voter> voter_of_input;
    std::vector<std::size_t> voter_sizes;
    std::vector<std::optional<std::size_t>> declared_families;  ///< For each voter.

    std::vector<Candidate> pairs;  ///< By source and then by target.
    std::vector<Coalition> coalitions;
    std::array<std::size_t, 2> elements = {};  ///< How many sources and targets there are.

    std::vector<std::size_t> vote_starts;
    std::vector<Vote> all_votes;

    [[nodiscard]] std::size_t size() const { return pairs.size(); }
    [[nodiscard]] std::size_t voters() const { return voter_sizes.size(); }

    /// In the order of the voters of the pair's coalition.
    [[nodiscard]] std::span<Vote const> votes(std::size_t pair) const {
        return {all_votes.data() + vote_starts[pair], all_votes.data() + vote_starts[pair + 1]};
    }
    [[nodiscard]] bool proposes(Voter voter, std::size_t pair) const {
        return std::ranges::binary_search(coalitions[pairs[pair].coalition].voters, voter);
    }

    /// For each coalition, the sum of the values of its pairs.
    [[nodiscard]] std::vector<double> by_coalition(std::span<double const> of_pairs) const;
    /// For each voter, the sum of the values of the coalitions that it is in.
    [[nodiscard]] std::vector<double> by_voter(std::span<double const> of_coalitions) const;
};

/// A pair's rivals share its source or its target. This finds the strongest under some measure.
class Rivals {
public:
    /// Both arguments must outlive it, and no strength may be negative.
    Rivals(Candidates const& candidates, std::span<double const> strengths);

    /// The strongest pair at one end of `pair`, which may be itself. Of equals it is the first.
    [[nodiscard]] std::size_t leader(std::size_t pair, int side) const {
        return at(pair, side).leader;
    }
    /// The greatest strength of a rival, or 0 if there is none.
    [[nodiscard]] double strongest(std::size_t pair) const;
    [[nodiscard]] std::size_t count(std::size_t pair) const {
        return at(pair, 0).pairs + at(pair, 1).pairs - 2;
    }

private:
    struct Contest {
        std::size_t pairs = 0;
        std::size_t leader = 0;
        double runner_up = 0;
    };

    [[nodiscard]] Contest const& at(std::size_t pair, int side) const {
        return contests_[side][pairs_[pair].ends[side]];
    }

    std::span<Candidate const> pairs_;
    std::span<double const> strengths_;
    std::array<std::vector<Contest>, 2> contests_;
};

}  // namespace epitome::detail

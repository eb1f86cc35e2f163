/// The odds of each pair, from the inputs alone.
///
/// A first guess trusts only pairs that unlike voters share. It rates the voters and shows which
/// make the same mistakes. The odds then come from the votes, weighted by those ratings, and are
/// tempered where few pairs and much dissent make those ratings doubtful. The two
/// steps are not repeated: a large, poor input would come to vouch for itself, and good inputs that
/// agree on hard pairs would become one family.
#pragma once

#include <cmath>
#include <vector>

#include "consensus/candidates.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// What verdicts may give another weight. Means are over the votes, by their weights. All are zero
/// for a pair without votes.
struct PairFeatures {
    float support = 0;        ///< The logarithm of its support over that of a usual true pair.
    float division = 0;       ///< The logarithm of the share of its votes that rivals leave it.
    float contradiction = 0;  ///< How much better a pair seems that its voters passed over.
    float confidence = 0;     ///< The mean rank of the confidences.
    float best_rival = 0;     ///< The greatest first guess for a rival.
    float crowding = 0;       ///< The logarithm of 1 plus the number of rivals.
};

struct Evidence {
    LargeVector<double> log_odds;
    std::vector<PairFeatures> features;  ///< Empty unless there are verdicts to use or ask for.
    std::vector<double> merits;          ///< Each voter's F1 against the first guess.
    std::vector<Voter> families;         ///< For each voter, the first of its family.
    Matrix<double> agreement;            ///< The overlaps of the voters' pairs.
};

/// Leaves the first guesses as the probabilities of the pairs.
[[nodiscard]] Evidence weigh_evidence(Candidates& candidates, ConsensusOptions const& options);

[[nodiscard]] inline double probability_of(double log_odds) {
    return 1 / (1 + std::exp(-log_odds));
}

}  // namespace epitome::detail

#pragma once

#include "median/distances/edge_votes.hpp"
#include "median/distances/hamming_gains.hpp"

namespace epitome::detail {

/// Hamming's gains, and λ times its margin for each edge that a pair helps to map onto an edge.
/// The candidates include every pair that can gain at all. A ceiling is the gain of the majorities'
/// edges that the pair is an end of, a loop's counted twice.
class StructureGains final : public PairGains {
public:
    /// `votes` must outlive the gains.
    StructureGains(Objective const& objective, EdgeVotes const& votes, double lambda,
                   Execution const& execution);

    double joint_gain(CorrespondenceView images, Element source, Element target) const override;

    double own_gain(Element source, Element target) const override {
        return hamming_.own_gain(source, target);
    }

    [[nodiscard]] Ragged<Candidate> const& all_candidates() const { return candidates_; }
    [[nodiscard]] EdgeVotes const& votes() const { return votes_; }

    /// What it gains to map a source edge onto `image`, a target edge or `unmatched`.
    [[nodiscard]] double edge_gain(Element edge, Element image) const {
        return lambda_ * static_cast<double>(votes_.margin(edge, image));
    }

private:
    HammingGains hamming_;
    EdgeVotes const& votes_;
    double lambda_;
};

}  // namespace epitome::detail

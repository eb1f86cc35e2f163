#pragma once

#include "epitome/median/correspondence.hpp"
#include "median/distances/ragged.hpp"

namespace epitome::detail {

/// An SOD told by how much it falls when one more pair joins a correspondence. That is the pair's
/// own gain and, under a distance of second order, its joint gain with the pairs already there.
class PairGains {
public:
    struct Candidate {
        Element target;
        double own_gain;
        double joint_ceiling = 0;  ///< No joint gain of the pair is larger.
    };

    virtual ~PairGains() = default;

    [[nodiscard]] virtual double own_gain(Element source, Element target) const = 0;

    /// It does not look at the image that `source` has in `images`.
    [[nodiscard]] virtual double joint_gain(CorrespondenceView /*images*/, Element /*source*/,
                                            Element /*target*/) const {
        return 0;
    }

    /// The size of the terms that joint gains are sums of; 0 if there are none.
    [[nodiscard]] virtual double joint_gain_scale() const { return 0; }

    /// Whether a source can have a reason to seek a target that is not its candidate.
    [[nodiscard]] virtual bool others_may_help() const { return true; }

    /// Roughly the operations that it takes to weigh a candidate.
    [[nodiscard]] virtual double cost() const { return 1; }

    /// Per source, the targets most worth a try. No other has a positive joint gain.
    [[nodiscard]] Ragged<Candidate> const& candidates() const { return candidates_; }

protected:
    Ragged<Candidate> candidates_;
};

}  // namespace epitome::detail

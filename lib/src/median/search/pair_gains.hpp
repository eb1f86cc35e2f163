#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "epitome/median/correspondence.hpp"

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

    struct Traits {
        std::size_t candidates = 0;   ///< Of all sources.
        double cost = 1;              ///< Roughly the operations that it takes to weigh one.
        double scale = 0;             ///< The size of the terms that gains are sums of.
        bool second_order = false;    ///< Whether there are joint gains.
        bool others_may_help = true;  ///< Whether to seek targets that are not candidates.
    };

    virtual ~PairGains() = default;

    [[nodiscard]] Traits const& traits() const { return traits_; }

    /// The targets most worth a try; no other has a positive joint gain. It may leave out those
    /// that cannot gain more than `least`, and may keep the list in `scratch`.
    [[nodiscard]] virtual std::span<Candidate const> candidates(
        Element source, double /*least*/, std::vector<Candidate>& /*scratch*/) const {
        return candidates_[source];
    }

    [[nodiscard]] virtual double own_gain(Element source, Element target) const = 0;

    /// It does not look at the image that `source` has in `images`.
    [[nodiscard]] virtual double joint_gain(CorrespondenceView /*images*/, Element /*source*/,
                                            Element /*target*/) const {
        return 0;
    }

protected:
    Traits traits_;
    Ragged<Candidate> candidates_;  ///< Per source, unless `candidates` is overridden.
};

}  // namespace epitome::detail

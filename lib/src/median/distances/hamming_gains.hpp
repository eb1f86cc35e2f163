#pragma once

#include <vector>

#include "epitome/median/hamming.hpp"
#include "median/distances/objective.hpp"
#include "median/distances/poll.hpp"
#include "median/search/pair_gains.hpp"

namespace epitome::detail {

/// The gains of minimisation.hpp, with every voted pair a candidate.
class HammingGains : public PairGains {
public:
    HammingGains(Objective const& objective, Sides sides, Execution const& execution);

    [[nodiscard]] double own_gain(Element source, Element target) const final {
        return gain_of(source, target, poll_.votes(source, target));
    }

    [[nodiscard]] bool others_may_help() const override { return false; }

private:
    [[nodiscard]] double gain_of(Element source, Element target, Weight votes) const {
        Weight const for_source = votes - without_source_[source];
        return static_cast<double>(
            sides_ == Sides::both ? for_source + votes - without_target_[target] : for_source);
    }

    Poll poll_;
    Sides sides_;
    std::vector<Weight> without_source_;  ///< The weight of the inputs that leave it unmatched.
    std::vector<Weight> without_target_;
};

}  // namespace epitome::detail

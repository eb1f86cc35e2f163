#pragma once

#include <vector>

#include "epitome/median/hamming.hpp"
#include "median/distances/poll.hpp"
#include "median/search/objective.hpp"
#include "median/search/pair_gains.hpp"

namespace epitome::detail {

/// The gains of minimisation.hpp, with every voted pair a candidate.
class HammingGains final : public PairGains {
public:
    HammingGains(Objective const& objective, Sides sides, Execution const& execution);

    std::span<Candidate const> candidates(Element source, double least,
                                          std::vector<Candidate>& scratch) const override;

    double own_gain(Element source, Element target) const override {
        return gain_of(source, target, poll_.votes(source, target));
    }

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

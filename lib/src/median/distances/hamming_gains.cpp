#include "median/distances/hamming_gains.hpp"

#include <algorithm>

namespace epitome::detail {

HammingGains::HammingGains(Objective const& objective, Sides sides, Execution const& execution)
    : poll_(objective, execution),
      sides_(sides),
      without_source_(poll_.questions()),
      without_target_(objective.inputs().targets()) {
    Weight const total = objective.inputs().total_weight();
    traits_ = {
        .candidates = poll_.size(), .scale = static_cast<double>(total), .others_may_help = false};
    if (objective.inputs().all_permutations()) {
        return;
    }
    std::ranges::fill(without_target_, total);
    for (std::size_t source = 0; source < poll_.questions(); ++source) {
        for (auto const [target, votes] : poll_[source]) {
            if (target == unmatched) {
                without_source_[source] = votes;
            } else {
                without_target_[target] -= votes;
            }
        }
    }
}

std::span<PairGains::Candidate const> HammingGains::candidates(
    Element source, double least, std::vector<Candidate>& scratch) const {
    scratch.clear();
    for (auto const [target, votes] : poll_[source]) {
        if (target != unmatched && gain_of(source, target, votes) > least) {
            scratch.push_back({target, gain_of(source, target, votes)});
        }
    }
    return scratch;
}

}  // namespace epitome::detail

#include "median/distances/hamming_gains.hpp"

namespace epitome::detail {

HammingGains::HammingGains(Objective const& objective, Sides sides, Execution const& execution)
    : poll_(objective, execution), sides_(sides), without_source_(poll_.questions()) {
    auto const& inputs = objective.inputs();
    auto const sources = static_cast<Element>(inputs.sources());
    without_target_.assign(inputs.targets(), inputs.all_permutations() ? 0 : inputs.total_weight());
    for (Element source = 0; source < sources && !inputs.all_permutations(); ++source) {
        for (auto const [target, votes] : poll_[source]) {
            if (target == unmatched) {
                without_source_[source] = votes;
            } else {
                without_target_[target] -= votes;
            }
        }
    }
    candidates_.reserve(inputs.sources(), poll_.size());
    for (Element source = 0; source < sources; ++source) {
        for (auto const [target, votes] : poll_[source]) {
            if (target != unmatched) {
                candidates_.add({target, gain_of(source, target, votes)});
            }
        }
        candidates_.end_row();
        report_item(execution, source, inputs.sources());
    }
}

}  // namespace epitome::detail

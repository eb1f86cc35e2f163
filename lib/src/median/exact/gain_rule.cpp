#include "median/exact/gain_rule.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace epitome::detail {
namespace {

std::vector<Gain> abstentions_by_target(CorrespondenceSet const& inputs) {
    std::vector<Gain> abstentions(inputs.targets(), static_cast<Gain>(inputs.total_weight()));
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        auto const weight = static_cast<Gain>(inputs.weights()[k]);
        for (Element const image : inputs[k]) {
            if (image != unmatched) {
                abstentions[image] -= weight;
            }
        }
    }
    return abstentions;
}

void check_min_votes(MinimisationOptions const& options) {
    if (options.min_votes && *options.min_votes < 1) {
        throw InputError(
            fmt::format("the least number of votes must be 1 or more, not {}", *options.min_votes));
    }
}

}  // namespace

GainRule::GainRule(CorrespondenceSet const& inputs, MinimisationOptions const& options) {
    check_min_votes(options);
    if (options.min_votes || options.sides == Sides::both) {
        per_vote = 2;
    }
    if (options.min_votes) {
        Weight const threshold = std::min(*options.min_votes, inputs.total_weight() + 1);
        fixed_charge = static_cast<Gain>(2 * threshold - 1);
    } else if (!inputs.all_permutations()) {
        per_abstention = 1;
        if (options.sides == Sides::both) {
            target_charges = abstentions_by_target(inputs);
        }
    }
}

Weight sod_of_nothing(CorrespondenceSet const& inputs, Sides sides) {
    Weight sod = inputs.total_weight() * static_cast<Weight>(inputs.sources());
    if (!inputs.all_permutations()) {
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            sod -= inputs.weights()[k] * std::ranges::count(inputs[k], unmatched);
        }
    }
    return sides == Sides::both ? 2 * sod : sod;
}

}  // namespace epitome::detail

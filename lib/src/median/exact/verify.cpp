/// The check of a certificate. It is kept plain, and apart from the solver's votes and gains.
#include <algorithm>
#include <numeric>
#include <optional>

#include "core/large_vector.hpp"
#include "epitome/median/minimisation.hpp"

namespace epitome {
namespace {

bool is_one_to_one(CorrespondenceView images, std::size_t targets) {
    std::vector<bool> taken(targets);
    for (Element const image : images) {
        if (image != unmatched) {
            if (static_cast<std::size_t>(image) >= targets || taken[image]) {
                return false;
            }
            taken[image] = true;
        }
    }
    return true;
}

bool are_duals(std::vector<std::int32_t> const& duals, std::size_t count) {
    return duals.size() == count && std::ranges::all_of(duals, [](auto dual) { return dual >= 0; });
}

Weight sum(std::vector<std::int32_t> const& duals) {
    return std::accumulate(duals.begin(), duals.end(), Weight{0});
}

struct Target {
    std::int32_t dual = 0;
    std::int32_t abstentions = 0;  ///< The weight of the inputs that leave it unmatched.
    std::int32_t votes = 0;        ///< From the source being checked.
};

detail::LargeVector<Target> targets_of(CorrespondenceSet const& inputs,
                                       Certificate const& certificate) {
    auto const abstentions = inputs.all_permutations() ? 0 : inputs.total_weight();
    detail::LargeVector<Target> targets(inputs.targets());
    for (std::size_t y = 0; y < targets.size(); ++y) {
        targets[y] = {certificate.target_duals[y], static_cast<std::int32_t>(abstentions)};
    }
    for (std::size_t k = 0; k < inputs.size() && abstentions > 0; ++k) {
        for (Element const image : inputs[k]) {
            if (image != unmatched) {
                targets[image].abstentions -= static_cast<std::int32_t>(inputs.weights()[k]);
            }
        }
    }
    return targets;
}

Weight gain_of(Target const& target, Weight source_abstentions,
               MinimisationOptions const& options) {
    Weight const votes = target.votes;
    if (options.min_votes) {
        return 2 * (votes - std::min(*options.min_votes, CorrespondenceSet::max_total_weight + 1)) +
               1;
    }
    return options.sides == Sides::both ? 2 * votes - source_abstentions - target.abstentions
                                        : votes - source_abstentions;
}

/// The gain of the median, or nothing if some pair gains more than its duals allow. Pairs without
/// a vote need no check, as they gain nothing.
std::optional<Weight> gain_if_duals_cover(CorrespondenceSet const& inputs,
                                          ExactMedian const& median,
                                          MinimisationOptions const& options) {
    detail::LargeVector<Target> targets = targets_of(inputs, median.certificate);
    Weight total = 0;
    for (std::size_t source = 0; source < inputs.sources(); ++source) {
        Weight abstentions = 0;
        std::size_t const upcoming = std::min(source + 8, inputs.sources() - 1);
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            __builtin_prefetch(targets.data() + std::max(inputs[k][upcoming], 0));
            if (Element const image = inputs[k][source]; image == unmatched) {
                abstentions += inputs.weights()[k];
            } else {
                targets[image].votes += static_cast<std::int32_t>(inputs.weights()[k]);
            }
        }
        if (Element const image = median.correspondence[source]; image != unmatched) {
            total += gain_of(targets[image], abstentions, options);
        }
        Weight const source_dual = median.certificate.source_duals[source];
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            if (Element const image = inputs[k][source]; image != unmatched) {
                Target& target = targets[image];
                if (gain_of(target, abstentions, options) > source_dual + target.dual) {
                    return std::nullopt;
                }
                target.votes = 0;
            }
        }
    }
    return total;
}

}  // namespace

bool verify_median(CorrespondenceSet const& inputs, ExactMedian const& median,
                   MinimisationOptions const& options) {
    auto const& [source_duals, target_duals] = median.certificate;
    return options.min_votes.value_or(1) >= 1 && median.correspondence.size() == inputs.sources() &&
           is_one_to_one(median.correspondence, inputs.targets()) &&
           are_duals(source_duals, inputs.sources()) && are_duals(target_duals, inputs.targets()) &&
           gain_if_duals_cover(inputs, median, options) == sum(source_duals) + sum(target_duals) &&
           hamming_sod(inputs, median.correspondence, options.sides) == median.sod;
}

}  // namespace epitome

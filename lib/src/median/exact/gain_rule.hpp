/// The gains of minimisation.hpp, as one formula for all objectives.
#pragma once

#include <cstdint>
#include <vector>

#include "epitome/median/minimisation.hpp"

namespace epitome::detail {

/// Any gain or dual fits, since the weights sum to at most 10⁹.
using Gain = std::int32_t;

/// A pair gains per_vote · v − fixed_charge − per_abstention · a − target_charges[its target].
struct GainRule {
    /// Throws InputError if `min_votes` is under 1.
    GainRule(CorrespondenceSet const& inputs, MinimisationOptions const& options);

    Gain per_vote = 1;
    Gain fixed_charge = 0;
    Gain per_abstention = 0;
    std::vector<Gain> target_charges;  ///< Empty if all are 0.
};

/// The SOD of the empty correspondence. That of any other is less by its gain.
[[nodiscard]] Weight sod_of_nothing(CorrespondenceSet const& inputs, Sides sides);

}  // namespace epitome::detail

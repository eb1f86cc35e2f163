#pragma once

#include <vector>

#include "epitome/jobs/effect_job.hpp"

namespace epitome::detail {

struct Outcomes {
    std::vector<double> values;    ///< Numbers, or 1 and 0 for yes and no. NaN is a missing cell.
    std::vector<double> censored;  ///< Empty, or 1 and 0.
};

/// Throws InputError, with the line, for a cell that is none of these.
[[nodiscard]] Outcomes outcomes_of(EffectRequest const& request, std::vector<Message>& warnings);

}  // namespace epitome::detail

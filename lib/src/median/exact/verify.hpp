/// The check of a certificate, and the figures that the same pass over the inputs gives.
#pragma once

#include <vector>

#include "epitome/median/minimisation.hpp"

namespace epitome::detail {

struct Audit {
    bool is_proved = false;
    std::vector<bool> certain = {};  ///< Meaningless unless the median is proved.
    std::vector<Weight> votes = {};
    std::vector<Weight> distances = {};  ///< To each input.
    Weight set_median_sod = 0;
};

/// `verify_median` and `certain_pairs` at once. The lists are empty if the median is malformed.
[[nodiscard]] Audit audit_median(CorrespondenceSet const& inputs, ExactMedian const& median,
                                 MinimisationOptions const& options);

}  // namespace epitome::detail

#pragma once

#include <span>
#include <string>
#include <vector>

#include "epitome/jobs/named_problem.hpp"

namespace epitome::detail {

struct WholeWeights {
    std::vector<Weight> weights;  ///< One for each correspondence, its count included.
    Weight scale = 1;
};

/// The problem's weights times the least power of ten that makes them whole. If their sum would
/// then be too large, they are rounded at the last digit that fits, with a warning.
[[nodiscard]] WholeWeights whole_weights(NamedProblem const& problem,
                                         std::vector<Message>& warnings);

/// How many inputs each correspondence in `input` stands for.
[[nodiscard]] std::vector<Weight> counts_of(NamedInput const& input);

}  // namespace epitome::detail

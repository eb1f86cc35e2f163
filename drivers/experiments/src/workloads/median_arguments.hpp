/// What users' code gets of a median's problem.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "epitome/jobs/numbered_problem.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

/// Code that does not take the `weights` gets each input as often as it counts, so that it solves
/// the same problem without knowing of them.
[[nodiscard]] Argument median_argument(NumberedProblem const& problem, std::string_view name,
                                       Settings const& method, std::span<std::string const> extras);

}  // namespace epitome::experiments

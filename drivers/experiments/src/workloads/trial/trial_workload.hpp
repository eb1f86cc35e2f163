/// Simulated trials on a real table: does a design with its analysis keep its level, and how narrow
/// is its interval? docs/reference/effect.md has the keys and the figures.
#pragma once

#include <memory>

#include "experiments/workload.hpp"

namespace epitome::experiments {

[[nodiscard]] std::unique_ptr<Workload> make_trial_workload();

}  // namespace epitome::experiments

#pragma once

#include <memory>

#include "experiments/workload.hpp"

namespace epitome::experiments {

/// Medians of generated correspondences and of sets of files: docs/reference/median-workload.md.
[[nodiscard]] std::unique_ptr<Workload> make_median_workload();

}  // namespace epitome::experiments

#pragma once

#include <memory>

#include "experiments/workload.hpp"

namespace epitome::experiments {

/// Splits generated tables or files by each method, and measures the parts.
/// docs/split-experiments.md lists its keys.
[[nodiscard]] std::unique_ptr<Workload> make_split_workload();

}  // namespace epitome::experiments

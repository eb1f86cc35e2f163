#pragma once

#include <memory>

#include "experiments/workload.hpp"

namespace epitome::experiments {

/// Splits generated tables or files by each method, and measures the parts.
/// docs/reference/split-workload.md lists its keys.
[[nodiscard]] std::unique_ptr<Workload> make_split_workload();

}  // namespace epitome::experiments

/// The two sweeps that a config describes, once `take_code` has taken out the users' code.
#pragma once

#include <string>
#include <vector>

#include "config/node.hpp"
#include "experiments/code.hpp"
#include "experiments/sweep.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

/// From `instances`: one map of keys, or a list of them.
[[nodiscard]] Sweep read_instances(config::Node const& root, Workload const& workload,
                                   std::span<Code const> code);

/// From `methods`, and the method keys at the top level. The first key is "name".
[[nodiscard]] Sweep read_methods(config::Node const& root, Workload const& workload,
                                 std::span<Code const> code);

/// The keys that may stand at the top level.
[[nodiscard]] std::vector<std::string> top_level_keys(Workload const& workload);

}  // namespace epitome::experiments

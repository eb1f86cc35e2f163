/// Tasks of a chosen cost that compute nothing of use, for trying out a cluster.
#pragma once

#include <memory>

#include "experiments/workload.hpp"

namespace epitome::experiments {

[[nodiscard]] std::unique_ptr<Workload> make_synthetic_workload();

}  // namespace epitome::experiments

/// Draws samples from a table whose outcome is known in every row, and measures their estimates.
#pragma once

#include <memory>

#include "experiments/workload.hpp"

namespace epitome::experiments {

[[nodiscard]] std::unique_ptr<Workload> make_sample_workload();

}  // namespace epitome::experiments

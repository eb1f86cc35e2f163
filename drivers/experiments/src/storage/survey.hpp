#pragma once

#include "experiments/manifest.hpp"
#include "parallel/world.hpp"

namespace epitome::experiments {

/// The machines of this start, complete on rank 0 alone. Collective.
[[nodiscard]] Provenance survey(parallel::World const& world, int threads);

}  // namespace epitome::experiments

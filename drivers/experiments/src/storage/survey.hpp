#pragma once

#include "experiments/manifest.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::experiments {

/// The machines of this start, complete on rank 0 alone. Collective.
[[nodiscard]] Provenance survey(parallel::MpiTeam const& team, int threads);

}  // namespace epitome::experiments

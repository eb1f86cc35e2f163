/// What `epitome consensus` says of its result.
#pragma once

#include "console.hpp"
#include "epitome/jobs/consensus_job.hpp"

namespace epitome::cli {

/// `queue` is where the pairs to review went, if anywhere.
void say_consensus(ConsensusReport const& report, io::Path const& queue);

[[nodiscard]] Json consensus_as_json(ConsensusReport const& report);

}  // namespace epitome::cli

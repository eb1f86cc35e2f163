/// `epitome median` and `epitome consensus`, which read the same inputs.
#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/consensus_job.hpp"
#include "epitome/jobs/median_job.hpp"
#include "io/consensus_files.hpp"

namespace epitome::cli {

template <class Request>
struct PairArguments {
    CommonArguments common;
    io::MedianFiles files;  ///< Its inputs may be folders.
    std::string format;     ///< Empty leaves it to the output's extension.
    Request request;        ///< With the options alone, as the files are not yet read.
};

using MedianArguments = PairArguments<MedianRequest>;

struct ConsensusArguments : PairArguments<ConsensusRequest> {
    io::ConsensusFiles sheets;
};

ExitStatus median_command(MedianArguments const& arguments);
ExitStatus consensus_command(ConsensusArguments const& arguments);

/// `queue` is where the pairs to review went, if anywhere.
void say_consensus(ConsensusReport const& report, io::Path const& queue);
[[nodiscard]] Json consensus_as_json(ConsensusReport const& report);

}  // namespace epitome::cli

#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/consensus_job.hpp"
#include "io/consensus_files.hpp"
#include "io/median_input.hpp"

namespace epitome::cli {

struct ConsensusArguments {
    CommonArguments common;
    io::MedianFiles files;  ///< Its inputs may be folders.
    io::ConsensusFiles sheets;
    std::string format;        ///< Empty leaves it to the output's extension.
    ConsensusRequest request;  ///< With the options alone, as the files are not yet read.
};

ExitStatus consensus_command(ConsensusArguments const& arguments);

}  // namespace epitome::cli

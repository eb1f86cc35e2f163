/// `epitome sample` and `estimate`.
#pragma once

#include "console.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "streaming.hpp"
#include "table_input.hpp"

namespace epitome::cli {

struct SampleArguments {
    CommonArguments common;
    TableArguments table;
    StreamingArguments streaming;
    SampleRequest request;  ///< With the options alone, as the table is not yet read.
    io::Path record;
    OptionValues given;  ///< For the record.
    bool has_drawn_seed = false;
};

struct EstimateArguments {
    CommonArguments common;
    std::vector<std::string> frame;  ///< It is read as the record says.
    TableArguments answers;
    EstimateRequest request;
    io::Path record;
};

ExitStatus sample_command(SampleArguments const& arguments, parallel::MpiTeam const& team);
ExitStatus estimate_command(EstimateArguments const& arguments);

}  // namespace epitome::cli

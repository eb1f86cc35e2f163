/// `epitome split` and `epitome score`.
#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "table_input.hpp"

namespace epitome::cli {

struct SplitArguments {
    CommonArguments common;
    TableArguments table;
    SplitRequest request;  ///< With the options alone, as the table is not yet read.
    io::Path extend;
    io::Path parts_folder;
};

struct ScoreArguments {
    CommonArguments common;
    TableArguments table;
    io::Path labels;
    std::string label_column;
    ScoreRequest request = {.options = {.measures = measure_names(), .random_baseline = true}};
};

ExitStatus split_command(SplitArguments const& arguments);
ExitStatus score_command(ScoreArguments const& arguments);

}  // namespace epitome::cli

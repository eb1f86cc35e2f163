/// `epitome split`, `score` and `effect`.
#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/effect_job.hpp"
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
    io::Path labelled_table;
    io::Path record;
    OptionValues given;      ///< For the record.
    std::size_t memory = 0;  ///< 0 is no limit.
    io::Path scratch;
};

struct ScoreArguments {
    CommonArguments common;
    TableArguments table;
    LabelsArguments labels;
    ScoreRequest request = {.options = {.measures = measure_names(), .random_baseline = true}};
};

struct EffectArguments {
    CommonArguments common;
    TableArguments table;
    LabelsArguments labels;
    EffectRequest request;
    io::Path record;
    OptionValues given;  ///< These take precedence over the record.
};

ExitStatus split_command(SplitArguments const& arguments, parallel::MpiTeam const& team);
ExitStatus score_command(ScoreArguments const& arguments);
ExitStatus effect_command(EffectArguments const& arguments, parallel::MpiTeam const& team);

}  // namespace epitome::cli

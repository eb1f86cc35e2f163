/// `epitome split`, `allocate`, `score` and `effect`.
#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/effect_job.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "streaming.hpp"
#include "table_input.hpp"

namespace epitome::cli {

struct SplitArguments {
    CommonArguments common;
    TableArguments table;
    SplitRequest request;  ///< With the options alone, as the table is not yet read.
    io::Path extend;
    std::string label_column;  ///< In the file to extend.
    io::Path parts_folder;
    io::Path labelled_table;
    io::Path record;
    OptionValues given;  ///< For the record.
    StreamingArguments streaming;
    bool has_drawn_seed = false;
    std::optional<DesignRecord> earlier;  ///< The record of the labels to extend, once it is found.
    std::vector<Message> warnings;        ///< From the search for it.

    /// Empty if no record is kept.
    [[nodiscard]] io::Path record_file() const;
    /// Whether an allocation's labels are to be replaced by their own extension.
    [[nodiscard]] bool enrols_in_place() const;
};

struct ScoreArguments {
    CommonArguments common;
    TableArguments table;
    LabelsArguments labels;
    ScoreRequest request = {.options = {.measures = measure_names(), .random_baseline = true}};
    OptionValues given;  ///< These take precedence over the record.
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

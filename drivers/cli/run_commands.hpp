/// `epitome run`, `status`, `merge` and `replay`.
#pragma once

#include <string>
#include <vector>

#include "console.hpp"

namespace epitome::cli {

struct RunArguments {
    CommonArguments common;
    io::Path config;
    std::vector<std::string> overrides;
    std::string shard;  ///< Empty for the whole experiment.
    bool dry_run = false;
    bool redo_changed = false;
};

struct StatusArguments {
    CommonArguments common;
    std::vector<io::Path> results;
};

struct MergeArguments {
    CommonArguments common;
    std::vector<io::Path> inputs;
    bool partial = false;
};

struct ReplayArguments {
    CommonArguments common;
    io::Path results;
    std::string task;
    io::Path folder;
    bool in_process = false;
};

[[nodiscard]] ExitStatus run_experiment(RunArguments const& arguments,
                                        parallel::MpiTeam const& team);
[[nodiscard]] ExitStatus show_status(StatusArguments const& arguments);
[[nodiscard]] ExitStatus merge_shards(MergeArguments const& arguments);
[[nodiscard]] ExitStatus replay_task(ReplayArguments const& arguments);

}  // namespace epitome::cli

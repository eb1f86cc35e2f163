/// `epitome run`, `status` and `merge`.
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

[[nodiscard]] ExitStatus run_experiment(RunArguments const& arguments);
[[nodiscard]] ExitStatus show_status(StatusArguments const& arguments);
[[nodiscard]] ExitStatus merge_shards(MergeArguments const& arguments);

}  // namespace epitome::cli

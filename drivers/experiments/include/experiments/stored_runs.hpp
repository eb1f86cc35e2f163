/// What can be done with a run beside running it: its status, merging its shards, and a replay.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiments/observer.hpp"
#include "io/files.hpp"
#include "parallel/task.hpp"

namespace epitome::experiments {

struct Status {
    Progress progress;  ///< Of 0 tasks while a first start still reads its data.
    bool is_running = false;
    bool has_results_file = false;  ///< One that holds all of `progress`.
};

/// How far the runs onto `results` are together, taking them to run side by side, as shards do. It
/// writes nothing, so it is safe during the runs. Throws InputError if one does not exist.
[[nodiscard]] Status status_of(std::span<io::Path const> results, Messenger const& warn);

struct MergeReport {
    Progress progress;
    Overview overview;
};

/// Joins the trials of one experiment's shards into the file that one run would give, under the
/// widest of their configs. Trials that `output` already holds stay.
///
/// Throws InputError if the inputs are of different experiments or, unless `allow_partial`, if any
/// task is in none of them.
[[nodiscard]] MergeReport merge_results(std::span<io::Path const> inputs, io::Path const& output,
                                        bool allow_partial, Messenger const& warn);

struct ReplayRequest {
    io::Path results;
    parallel::Task task = 0;
    io::Path output;  ///< The folder for input.npy and answer.npy; empty for none.
    /// What the config's paths are relative to. By default it is the first that holds the task's
    /// files of: the config's folder at the time of the run, the results' folder and the current
    /// one.
    io::Path folder = {};
    bool in_process = false;  ///< With no timeout and no copy of the program, for a debugger.
    int threads = 0;
};

struct ReplayReport {
    std::string setting;  ///< Such as "hmp parts=80,20 on n=1000, repeat 3".
    std::optional<std::string> failure = {};
    std::vector<std::string> names = {};  ///< The figures, "seconds" and "peak_mb".
    std::vector<double> values = {};      ///< Empty after a failure.
    std::vector<double> stored = {};      ///< Empty if the file has no such trial.
};

/// Runs one task of a stored run again, with the users' code as it is now. The input is written
/// first, so it is there even if the task fails. Throws InputError if the data has changed.
[[nodiscard]] ReplayReport replay(ReplayRequest const& request, Messenger const& warn);

}  // namespace epitome::experiments

/// Runs an experiment on all ranks, or goes on with it.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "experiments/fitness.hpp"
#include "experiments/observer.hpp"
#include "experiments/plan.hpp"
#include "io/files.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::experiments {

struct RunRequest {
    io::Path config;
    std::vector<std::string> overrides;  ///< Each "key.path=value".
    io::Path results;
    Shard shard;
    int threads = 0;              ///< For each rank; 0 shares a node's cores between its ranks.
    bool redoes_changed = false;  ///< Stored trials whose code has changed run again.
};

struct RunReport {
    Progress progress;
    std::uint64_t resumed = 0;  ///< Trials that were stored before this start.
    bool was_stopped = false;   ///< By a signal, with tasks still to try.
    std::uint64_t skipped = 0;  ///< Tasks whose method cannot take their instance.
    int threads = 0;
    Overview overview;
};

/// A stop signal came before there was anything to save.
struct StoppedWhileLoading : std::exception {};

/// Rank 0's part, which alone touches files. Whether it returns or throws, the other ranks have
/// returned from `follow_run` or are about to.
[[nodiscard]] RunReport lead_run(parallel::MpiTeam const& team, RunRequest const& request,
                                 Observer const& observer);

/// Every other rank's part.
void follow_run(parallel::MpiTeam const& team, int threads);

struct CheckedRun {
    std::shared_ptr<Plan const> plan;
    Fitness fitness;
    std::uint64_t stored = 0;  ///< Trials that need not run again.
    double data_mb = 0;        ///< Which every rank holds.
    double memory_mb = 0;      ///< A rough estimate of a rank's peak, without the users' code.
};

/// Checks the config, its data and the output as a run would, and changes nothing. Unlike a run, it
/// also imports the Python files.
[[nodiscard]] CheckedRun check_run(RunRequest const& request, Messenger const& warn);

}  // namespace epitome::experiments

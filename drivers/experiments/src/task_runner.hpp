#pragma once

#include <memory>
#include <utility>

#include "experiments/plan.hpp"
#include "parallel/task.hpp"
#include "plan/data_sets.hpp"

namespace epitome::experiments {

/// All that a rank needs to run any task.
struct Experiment {
    Experiment(config::Node root, Shard shard) : plan(std::move(root), shard), data(plan) {}

    Plan plan;
    DataSets data;
};

/// Runs tasks by their numbers, and keeps an instance for as long as they share it.
[[nodiscard]] parallel::TaskFunction task_function(std::shared_ptr<Experiment const> experiment,
                                                   int rank, int threads);

}  // namespace epitome::experiments

#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "experiments/plan.hpp"
#include "outside/code_files.hpp"
#include "parallel/task.hpp"
#include "plan/data_sets.hpp"

namespace epitome::experiments {

/// All that a rank needs to run any task.
struct Experiment {
    Experiment(config::Node root, Shard shard) : plan(std::move(root), shard), data(plan) {}

    Plan plan;
    DataSets data;
    CodeFiles code;
};

struct RunnerOptions {
    int rank = 0;
    int threads = 0;
    bool keeps_answers = false;
    double timeout = 0;  ///< If above 0, an overdue task ends the process that runs it.
};

/// Runs tasks by their numbers. Its functions throw where a task fails.
class TaskRunner {
public:
    virtual ~TaskRunner() = default;

    virtual void run(Task task, parallel::Row& row, Execution const& execution) = 0;

    /// The figures of a stored answer.
    [[nodiscard]] virtual std::vector<double> measure(Task task, std::string_view kept,
                                                      Execution const& execution) = 0;

    /// What a command gets as "{input}", as the bytes of that file.
    [[nodiscard]] virtual std::string input_of(Task task, Execution const& execution) = 0;
};

using SharedExperiment = std::shared_ptr<Experiment const>;

/// It runs tasks in this process, and keeps an instance for as long as they share it.
[[nodiscard]] std::unique_ptr<TaskRunner> make_local_runner(SharedExperiment experiment,
                                                            RunnerOptions const& options);

/// Where a task may crash or has a timeout, it runs tasks in a copy of this program, and starts
/// another when that dies. Otherwise it is a local runner.
[[nodiscard]] std::unique_ptr<TaskRunner> make_runner(SharedExperiment experiment,
                                                      RunnerOptions const& options);

/// A runner under the plan's own options, for the scheduler.
[[nodiscard]] parallel::TaskFunction task_function(SharedExperiment experiment, int rank,
                                                   int threads);

}  // namespace epitome::experiments

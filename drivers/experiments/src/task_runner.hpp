#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "experiments/plan.hpp"
#include "outside/code_files.hpp"
#include "parallel/task.hpp"
#include "plan/data_sets.hpp"

namespace epitome::experiments {

/// All that a rank needs to run any task.
struct Experiment {
    Experiment(config::Node root, Shard shard) : plan(std::move(root), shard) {}

    Plan plan;
    DataSets data;
    CodeFiles code;
};

/// The plan and the code for another process, which gets the data apart from these.
[[nodiscard]] std::string packed(Experiment const& experiment);
[[nodiscard]] std::shared_ptr<Experiment> unpacked_experiment(std::string_view bytes);

struct RunnerOptions {
    int rank = 0;
    int threads = 0;
    bool keeps_answers = false;
    double timeout = 0;  ///< If above 0, an overdue task ends the process that runs it.
};

/// What to do with a task, and so what its row gets.
struct Order {
    enum class Kind {
        run,
        measure,  ///< The values are the figures of the stored answer `kept`.
        input,    ///< The attachment is the file that a command gets as "{input}".
    };

    Kind kind;
    Task task;
    std::string_view kept = {};
};

/// Runs tasks by their numbers.
class TaskRunner {
public:
    virtual ~TaskRunner() = default;

    /// Fills `row`, or throws where the task fails.
    virtual void carry_out(Order const& order, parallel::Row& row, Execution const& execution) = 0;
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

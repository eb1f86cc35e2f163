#include "task_runner.hpp"

#include <optional>
#include <vector>

#include "epitome/core/ensure.hpp"
#include "epitome/core/random.hpp"

namespace epitome::experiments {
namespace {

class TaskRunner {
public:
    TaskRunner(std::shared_ptr<Experiment const> experiment, int rank, int threads)
        : experiment_(std::move(experiment)),
          plan_(experiment_->plan),
          rank_(rank),
          threads_(threads) {
        for (std::size_t method = 0; method < plan_.methods().size(); ++method) {
            methods_.push_back(plan_.methods().at(method));
        }
    }

    void run(Task task, std::vector<double>& row, std::stop_token const& stop) {
        auto const cancel_if_stopped = [&stop](double /*share_done*/) {
            if (stop.stop_requested()) {
                throw EnvironmentError("the run was stopped");
            }
        };
        auto const at = plan_.locate(task);
        // The same for all methods, so that their differences show against the same luck.
        auto const method_seed = derive_key(plan_.instance_seed(at), 0);
        auto const outcome =
            instance_at(at).run(methods_[at.method], method_seed, {threads_, cancel_if_stopped});
        row.assign(outcome.figures.begin(), outcome.figures.end());
        row.push_back(outcome.seconds);
        row.push_back(rank_);
        ensure(row.size() == plan_.row_width(), "a task gives the declared figures");
    }

private:
    Instance& instance_at(Coordinates const& at) {
        bool const is_same_setting = settings_ && at.instance == current_.instance;
        if (instance_ && is_same_setting && at.repeat == current_.repeat) {
            return *instance_;
        }
        instance_.reset();
        current_ = at;
        if (!is_same_setting) {
            settings_ = plan_.instances().at(at.instance);
            data_ = experiment_->data.of(*settings_);
        }
        instance_ = plan_.workload().make_instance(*settings_, plan_.instance_seed(at), data_);
        return *instance_;
    }

    std::shared_ptr<Experiment const> experiment_;
    Plan const& plan_;
    int rank_;
    int threads_;
    std::vector<Settings> methods_;
    Coordinates current_{};
    std::optional<Settings> settings_;
    std::string_view data_;
    std::unique_ptr<Instance> instance_;
};

}  // namespace

parallel::TaskFunction task_function(std::shared_ptr<Experiment const> experiment, int rank,
                                     int threads) {
    return std::bind_front(&TaskRunner::run,
                           std::make_shared<TaskRunner>(std::move(experiment), rank, threads));
}

}  // namespace epitome::experiments

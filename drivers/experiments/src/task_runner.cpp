#include "task_runner.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "core/ensure.hpp"
#include "epitome/core/random.hpp"
#include "outside/peak_meter.hpp"
#include "outside/stage_timer.hpp"
#include "outside/user_code.hpp"
#include "storage/kept.hpp"

namespace epitome::experiments {
namespace {

class FunctionsOfPlan final : public OwnFunctions {
public:
    FunctionsOfPlan(Plan const& plan, UserCode& user_code) : user_code_(user_code) {
        for (auto const& code : plan.code()) {
            by_title_.emplace(code.title(), &code);
        }
    }

    [[nodiscard]] bool has(std::string const& title) const override {
        return by_title_.contains(title);
    }

    [[nodiscard]] OwnReply call(std::string const& title, OwnCall const& given,
                                Execution const& execution) const override {
        return user_code_.call(*by_title_.at(title), given, execution);
    }

private:
    UserCode& user_code_;
    std::map<std::string, Code const*> by_title_;
};

class LocalRunner final : public TaskRunner {
public:
    LocalRunner(SharedExperiment experiment, RunnerOptions const& options)
        : experiment_(std::move(experiment)),
          plan_(experiment_->plan),
          options_(options),
          timer_(options.timeout),
          user_code_(plan_.workload(), experiment_->code, timer_) {
        for (std::size_t method = 0; method < plan_.methods().size(); ++method) {
            methods_.push_back(plan_.methods().at(method));
            code_of_methods_.push_back(plan_.code_of_method(methods_.back()));
        }
    }

    void run(Task task, parallel::Row& row, Execution const& execution) override {
        auto const at = plan_.locate(task);
        auto& instance = instance_at(at, execution);
        auto const& method = methods_[at.method];
        // The same for all methods, so that their differences show against the same luck.
        auto const seed = derive_key(instance_seed_, 0);
        Answer answer;
        double peak_mb = 0;
        meter_.start();
        if (auto const* const code = code_of_methods_[at.method]) {
            auto reply = user_code_.solve(*code, instance, method, seed, execution);
            timer_.begin(Stage::measures);
            answer = instance.accept(method, std::move(reply.values), execution);
            answer.seconds = reply.seconds;
            peak_mb = reply.peak_mb;
        } else {
            timer_.begin(Stage::method);
            answer = instance.solve(method, {seed, options_.keeps_answers, execution});
            peak_mb = meter_.stop(answer.seconds);
            timer_.begin(Stage::measures);
        }
        add_figures(method, answer, execution, row.values);
        row.values.insert(row.values.end(),
                          {answer.seconds, static_cast<double>(options_.rank), peak_mb});
        ensure(row.values.size() == plan_.row_width(), "a task gives the declared figures");
        if (options_.keeps_answers) {
            if (answer.values.size() + 2 * answer.history.size() > max_kept_values) {
                throw InputError(
                    fmt::format("'keep' takes answers of at most {} values", max_kept_values));
            }
            row.attachment = Kept::of(answer).bytes();
        }
    }

    std::vector<double> measure(Task task, std::string_view kept,
                                Execution const& execution) override {
        auto const at = plan_.locate(task);
        auto& instance = instance_at(at, execution);
        timer_.begin(Stage::measures);
        auto const& method = methods_[at.method];
        std::vector<double> figures;
        add_figures(method, instance.accept(method, Kept::in(kept).numbers(), execution), execution,
                    figures);
        return figures;
    }

    std::string input_of(Task task, Execution const& execution) override {
        auto const at = plan_.locate(task);
        return npy_file_of(instance_at(at, execution).argument("input", methods_[at.method], {}));
    }

private:
    void add_figures(Settings const& method, Answer const& answer, Execution const& execution,
                     std::vector<double>& figures) {
        auto const built_in = instance_->figures(method, answer, execution);
        figures.assign(built_in.begin(), built_in.end());
        for (auto const& code : plan_.code()) {
            if (code.role == Code::Role::measure) {
                figures.push_back(user_code_.measure(code, *instance_, method, answer,
                                                     instance_seed_, execution));
            }
        }
    }

    Instance& instance_at(Coordinates const& at, Execution const& execution) {
        bool const is_same_setting = settings_ && at.instance == current_.instance;
        if (instance_ && is_same_setting && at.repeat == current_.repeat) {
            return *instance_;
        }
        instance_.reset();
        current_ = at;
        instance_seed_ = plan_.instance_seed(at);
        if (!is_same_setting) {
            settings_ = plan_.instances().at(at.instance);
            data_ = experiment_->data.of(*settings_);
            generator_ = plan_.code_of_generator(*settings_);
        }
        timer_.begin(Stage::instance);
        auto made = generator_ != nullptr
                        ? user_code_.generate(*generator_, *settings_, instance_seed_, execution)
                        : plan_.workload().make_instance(*settings_, instance_seed_, data_);
        made->prepare(*settings_, functions_, execution);
        instance_ = std::move(made);
        return *instance_;
    }

    SharedExperiment experiment_;
    Plan const& plan_;
    RunnerOptions options_;
    StageTimer timer_;
    PeakMeter meter_{"self"};
    UserCode user_code_;
    FunctionsOfPlan functions_{plan_, user_code_};
    std::vector<Settings> methods_;
    std::vector<Code const*> code_of_methods_;

    Coordinates current_{};
    std::uint64_t instance_seed_ = 0;
    std::optional<Settings> settings_;
    std::string_view data_;
    Code const* generator_ = nullptr;
    std::unique_ptr<Instance> instance_;
};

}  // namespace

std::unique_ptr<TaskRunner> make_local_runner(SharedExperiment experiment,
                                              RunnerOptions const& options) {
    return std::make_unique<LocalRunner>(std::move(experiment), options);
}

parallel::TaskFunction task_function(SharedExperiment experiment, int rank, int threads) {
    auto const& plan = experiment->plan;
    RunnerOptions const options{rank, threads, plan.keeps_answers(), plan.timeout()};
    std::shared_ptr<TaskRunner> runner = make_runner(std::move(experiment), options);
    return [runner = std::move(runner), threads](Task task, parallel::Row& row,
                                                 std::stop_token const& stop) {
        auto const cancel_if_stopped = [&stop](double /*share_done*/) {
            if (stop.stop_requested()) {
                throw EnvironmentError("the run was stopped");
            }
        };
        runner->run(task, row, {threads, cancel_if_stopped});
    };
}

}  // namespace epitome::experiments

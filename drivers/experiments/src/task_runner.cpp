#include "task_runner.hpp"

#include <optional>
#include <stop_token>
#include <vector>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "core/ensure.hpp"
#include "epitome/core/random.hpp"
#include "outside/peak_meter.hpp"
#include "outside/stage_timer.hpp"
#include "outside/user_code.hpp"
#include "sharing/packing.hpp"
#include "storage/kept.hpp"

namespace epitome::experiments {
namespace {

class LocalRunner final : public TaskRunner {
public:
    LocalRunner(SharedExperiment experiment, RunnerOptions const& options)
        : experiment_(std::move(experiment)),
          plan_(experiment_->plan),
          options_(options),
          timer_(options.timeout),
          user_code_(plan_, experiment_->code, timer_) {
        for (std::size_t method = 0; method < plan_.methods().size(); ++method) {
            methods_.push_back(plan_.methods().at(method));
        }
    }

    void carry_out(Order const& order, parallel::Row& row, Execution const& execution) override {
        auto const at = plan_.locate(order.task);
        make_instance(at, execution);
        auto const& method = methods_[at.method];
        if (order.kind == Order::Kind::input) {
            row.attachment = npy_file_of(instance_->argument("input", method, {}));
        } else if (order.kind == Order::Kind::measure) {
            timer_.begin(Stage::measures);
            auto const answer =
                instance_->accept(method, Kept::in(order.kept).numbers(), execution);
            add_figures(method, answer, execution, row.values);
        } else {
            run(method, row, execution);
        }
    }

private:
    void run(Settings const& method, parallel::Row& row, Execution const& execution) {
        auto& instance = *instance_;
        // The same for all methods, so that their differences show against the same luck.
        auto const seed = derive_key(instance_seed_, 0);
        Answer answer;
        double peak_mb = 0;
        meter_.start();
        if (auto const* const code = plan_.code_of(Code::Role::method, method)) {
            auto const reply = user_code_.solve(*code, instance, method, seed, execution);
            timer_.begin(Stage::measures);
            answer = instance.accept(
                method, whole_numbers(reply.arrays.front(), "the " + code->title()), execution);
            answer.seconds += reply.seconds;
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

    void make_instance(Coordinates const& at, Execution const& execution) {
        bool const is_same_setting = settings_ && at.instance == current_.instance;
        if (instance_ && is_same_setting && at.repeat == current_.repeat) {
            return;
        }
        instance_.reset();
        current_ = at;
        instance_seed_ = plan_.instance_seed(at);
        if (!is_same_setting) {
            settings_ = plan_.instances().at(at.instance);
            data_ = data_of(plan_, *settings_, experiment_->data);
            generator_ = plan_.code_of(Code::Role::generator, *settings_);
        }
        timer_.begin(Stage::instance);
        auto const generated =
            generator_ != nullptr
                ? user_code_.generate(*generator_, *settings_, instance_seed_, execution)
                : std::vector<Numbers>();
        instance_ = plan_.workload().make_instance(
            {*settings_, instance_seed_, data_, generated, user_code_.functions(), execution});
    }

    SharedExperiment experiment_;
    Plan const& plan_;
    RunnerOptions options_;
    StageTimer timer_;
    PeakMeter meter_{"self"};
    UserCode user_code_;
    std::vector<Settings> methods_;

    Coordinates current_{};
    std::uint64_t instance_seed_ = 0;
    std::optional<Settings> settings_;
    std::string_view data_;
    Code const* generator_ = nullptr;
    std::unique_ptr<Instance> instance_;
};

}  // namespace

std::string packed(Experiment const& experiment) {
    std::string bytes;
    auto code = experiment.code;
    detail::pack(code, bytes);
    return bytes + experiment.plan.config();
}

std::shared_ptr<Experiment> unpacked_experiment(std::string_view bytes) {
    CodeFiles code;
    detail::unpack(bytes, code);
    auto experiment =
        std::make_shared<Experiment>(config::parse_yaml(bytes, "the config"), Shard{});
    experiment->code = std::move(code);
    return experiment;
}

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
        runner->carry_out({Order::Kind::run, task}, row, {threads, cancel_if_stopped});
    };
}

}  // namespace epitome::experiments

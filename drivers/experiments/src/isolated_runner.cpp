/// Both ends of running tasks in a copy of the program.
///
/// A request is a `Request`, the task, and what that kind needs. The copy holds one data set at a
/// time, which it is sent before the first task that needs it.
#include <csignal>
#include <new>

#include "config/yaml.hpp"
#include "experiments/helper_process.hpp"
#include "outside/server.hpp"
#include "outside/stage_timer.hpp"
#include "storage/results_file.hpp"
#include "system/raw_bytes.hpp"
#include "task_runner.hpp"

namespace epitome::experiments {
namespace {

enum class Request : char { start, data, run, measure, input };

bool isolates_all_tasks = false;

std::string request_of(Request kind, Task task, std::string_view rest = {}) {
    std::string request;
    put(request, kind);
    put(request, task);
    return request += rest;
}

class IsolatedRunner final : public TaskRunner {
public:
    IsolatedRunner(SharedExperiment experiment, RunnerOptions const& options)
        : experiment_(std::move(experiment)), plan_(experiment_->plan), options_(options) {}

    void run(Task task, parallel::Row& row, Execution const& execution) override {
        auto const reply = ask(Request::run, task, {}, execution);
        ByteReader reader(reply);
        reader.take_all(row.values, plan_.row_width());
        row.attachment = reader.take_rest();
    }

    std::vector<double> measure(Task task, std::string_view kept,
                                Execution const& execution) override {
        std::vector<double> figures;
        ByteReader(ask(Request::measure, task, kept, execution))
            .take_all(figures, plan_.figures().size());
        return figures;
    }

    std::string input_of(Task task, Execution const& execution) override {
        return ask(Request::input, task, {}, execution);
    }

private:
    std::string ask(Request kind, Task task, std::string_view rest, Execution const& execution) {
        try {
            prepare(task, execution);
            return server_->ask(request_of(kind, task, rest), execution);
        } catch (Server::Died const& death) {
            server_.reset();
            throw EnvironmentError(StageTimer::timeout_in(death.ending, options_.timeout)
                                       .value_or("the task's process " + death.ending.text()));
        }
    }

    void prepare(Task task, Execution const& execution) {
        if (!server_ || !server_->is_usable()) {
            instance_.reset();
            data_ = {};
            server_.emplace(Launch{.command = {"epitome", run_tasks_role}, .program = own_program});
            std::string setup;
            put(setup, options_);
            put_text(setup, plan_.config());
            server_->ask(request_of(Request::start, 0, setup + experiment_->code.packed()),
                         execution);
        }
        if (auto const instance = plan_.locate(task).instance; instance != instance_) {
            auto const data = experiment_->data.of(plan_.instances().at(instance));
            if (data.data() != data_.data()) {
                server_->ask(request_of(Request::data, task, data), execution);
            }
            data_ = data;
            instance_ = instance;
        }
    }

    SharedExperiment experiment_;
    Plan const& plan_;
    RunnerOptions options_;
    std::optional<Server> server_;
    std::optional<std::size_t> instance_;
    std::string_view data_;  ///< What the copy holds.
};

/// The copy's end.
class TaskService {
public:
    std::string answer(std::string_view request) {
        std::string reply(1, '\0');
        try {
            add_answer(ByteReader(request), reply);
        } catch (std::bad_alloc const&) {
            reply = "\1out of memory";
        } catch (std::exception const& error) {
            reply = '\1' + std::string(error.what());
        }
        StageTimer::end();
        return reply;
    }

private:
    void add_answer(ByteReader request, std::string& reply) {
        auto const kind = request.take<Request>();
        auto const task = request.take<Task>();
        Execution const execution{options_.threads};
        parallel::Row row;
        switch (kind) {
            case Request::start:
                options_ = request.take<RunnerOptions>();
                experiment_ = std::make_shared<Experiment>(
                    config::parse_yaml(request.take_text(), "the config"), Shard{});
                experiment_->code = CodeFiles::unpacked(request.take_rest());
                runner_ = make_local_runner(experiment_, options_);
                break;
            case Request::data: {
                auto const& plan = experiment_->plan;
                experiment_->data.hold_only(plan.instances().at(plan.locate(task).instance),
                                            std::string(request.take_rest()));
                break;
            }
            case Request::run:
                runner_->run(task, row, execution);
                reply.append(bytes_of(row.values)).append(row.attachment);
                break;
            case Request::measure:
                put_all(reply, runner_->measure(task, request.take_rest(), execution));
                break;
            case Request::input:
                reply += runner_->input_of(task, execution);
                break;
        }
    }

    RunnerOptions options_;
    std::shared_ptr<Experiment> experiment_;
    std::unique_ptr<TaskRunner> runner_;
};

void serve_tasks() {
    fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC);
    Channel const channel(channel_descriptor);
    TaskService service;
    while (auto request = channel.receive()) {
        if (!channel.send(service.answer(*request))) {
            return;
        }
    }
}

}  // namespace

std::unique_ptr<TaskRunner> make_runner(SharedExperiment experiment, RunnerOptions const& options) {
    if (options.timeout > 0 || isolates_all_tasks) {
        return std::make_unique<IsolatedRunner>(std::move(experiment), options);
    }
    return make_local_runner(std::move(experiment), options);
}

void isolate_all_tasks() {
    isolates_all_tasks = true;
}

bool serve_as_helper(std::span<char* const> arguments) {
    std::string_view const role = arguments.size() > 1 ? arguments[1] : "";
    bool const reads =
        arguments.size() == 3 && (role == read_header_role || role == read_trials_role);
    if (!reads && role != run_tasks_role) {
        return false;
    }
    // A scheduler may signal every process of a job. The rank decides what follows.
    for (int const number : {SIGTERM, SIGINT, SIGUSR1}) {
        std::signal(number, SIG_IGN);
    }
    if (reads) {
        try_to_read(arguments[2], role == read_trials_role);
    } else {
        serve_tasks();
    }
    return true;
}

}  // namespace epitome::experiments

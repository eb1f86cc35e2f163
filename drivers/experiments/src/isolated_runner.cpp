/// Both ends of running tasks in a copy of the program.
///
/// A request is a `Request` and what that kind needs. The copy holds one data set at a
/// time, which it is sent before the first task that needs it.
#include <csignal>
#include <new>

#include "experiments/helper_process.hpp"
#include "outside/server.hpp"
#include "outside/stage_timer.hpp"
#include "storage/results_file.hpp"
#include "system/raw_bytes.hpp"
#include "task_runner.hpp"

namespace epitome::experiments {
namespace {

enum class Request : char { start, data, order };

bool isolates_all_tasks = false;

/// The parts, and then `rest`.
template <class... Parts>
std::string message_of(std::string_view rest, Parts... parts) {
    std::string request;
    (put(request, parts), ...);
    return request += rest;
}

class IsolatedRunner final : public TaskRunner {
public:
    IsolatedRunner(SharedExperiment experiment, RunnerOptions const& options)
        : experiment_(std::move(experiment)), plan_(experiment_->plan), options_(options) {}

    void carry_out(Order const& order, parallel::Row& row, Execution const& execution) override {
        try {
            prepare(order.task, execution);
            auto const reply = server_->ask(
                message_of(order.kept, Request::order, order.kind, order.task), execution);
            ByteReader reader(reply);
            reader.take_all(row.values, reader.take<std::size_t>());
            row.attachment = reader.take_rest();
        } catch (Server::Died const& death) {
            server_.reset();
            throw EnvironmentError(StageTimer::timeout_in(death.ending, options_.timeout)
                                       .value_or("the task's process " + death.ending.text()));
        }
    }

private:
    void prepare(Task task, Execution const& execution) {
        if (!server_ || !server_->is_usable()) {
            instance_.reset();
            data_ = {};
            server_.emplace(Launch{.command = {"epitome", run_tasks_role}, .program = own_program});
            server_->ask(message_of(packed(*experiment_), Request::start, options_), execution);
        }
        if (auto const instance = plan_.locate(task).instance; instance != instance_) {
            auto const data = data_of(plan_, plan_.instances().at(instance), experiment_->data);
            if (data.data() != data_.data()) {
                server_->ask(message_of(data, Request::data, instance), execution);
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
void serve_tasks() {
    RunnerOptions options;
    std::shared_ptr<Experiment> experiment;
    std::unique_ptr<TaskRunner> runner;
    auto const answer = [&](ByteReader request) {
        parallel::Row row;
        if (auto const kind = request.take<Request>(); kind == Request::start) {
            options = request.take<RunnerOptions>();
            experiment = unpacked_experiment(request.take_rest());
            runner = make_local_runner(experiment, options);
        } else if (kind == Request::data) {
            auto const& instances = experiment->plan.instances();
            auto const identity =
                data_identity(instances, instances.at(request.take<std::size_t>()));
            experiment->data.clear();
            experiment->data[identity].bytes = request.take_rest();
        } else {
            runner->carry_out(
                {request.take<Order::Kind>(), request.take<Task>(), request.take_rest()}, row,
                {options.threads});
        }
        return message_of(bytes_of(row.values), '\0', row.values.size()) + row.attachment;
    };
    fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC);
    Channel const channel(channel_descriptor);
    while (auto const request = channel.receive()) {
        std::string reply;
        try {
            reply = answer(ByteReader(*request));
        } catch (std::bad_alloc const&) {
            reply = "\1out of memory";
        } catch (std::exception const& error) {
            reply = '\1' + std::string(error.what());
        }
        StageTimer::end();
        if (!channel.send(reply)) {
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

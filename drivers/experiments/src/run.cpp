#include "experiments/run.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "config/load.hpp"
#include "config/yaml.hpp"
#include "parallel/scheduler.hpp"
#include "parallel/signals.hpp"
#include "plan/survey.hpp"
#include "storage/store.hpp"
#include "task_runner.hpp"

namespace epitome::experiments {
namespace {

/// Collective, also for a rank that was told its threads.
int threads_of_rank(parallel::World const& world, int requested) {
    int const share = world.share_of_cores();
    return requested > 0 ? requested : share;
}

std::shared_ptr<Experiment> read_experiment(RunRequest const& request) {
    return std::make_shared<Experiment>(config::load(request.config, request.overrides),
                                        request.shard);
}

/// The other ranks wait for the config. An empty one sends them home, also if this is destroyed
/// before it has sent any.
class Invitation {
public:
    explicit Invitation(parallel::World const& world) : world_(world) {}
    Invitation(Invitation const&) = delete;
    Invitation& operator=(Invitation const&) = delete;
    ~Invitation() { send(""); }

    void send(std::string config) {
        if (!std::exchange(is_sent_, true)) {
            world_.broadcast(config);
        }
    }

private:
    parallel::World const& world_;
    bool is_sent_ = false;
};

void stop_if_signalled(double /*share_done*/) {
    if (parallel::stop_signalled()) {
        throw StoppedWhileLoading();
    }
}

parallel::Backlog backlog_of(Plan const& plan, Ledger const& ledger) {
    auto const next = [&plan, &ledger, task = Task{0}]() mutable {
        while (ledger.is_done(task) || !plan.in_shard(task)) {
            ++task;
        }
        return task++;
    };
    return {ledger.progress().tasks - ledger.progress().done, next};
}

}  // namespace

RunReport lead_run(parallel::World const& world, RunRequest const& request,
                   Observer const& observer) {
    int const threads = threads_of_rank(world, request.threads);
    auto provenance = survey(world, threads);
    Invitation invitation(world);

    auto const experiment = read_experiment(request);
    auto const& plan = experiment->plan;
    Destination const destination(request.results, {&request.config, 1});
    experiment->data.load_and_check({threads, stop_if_signalled}, observer.warn);
    Store store(destination, plan,
                manifest_of(plan, experiment->data.fingerprints(), std::move(provenance)));
    store.adopt_own(observer.warn);

    auto const& progress = store.ledger().progress();
    RunReport report{.progress = progress, .resumed = progress.done, .threads = threads};
    if (store.is_up_to_date()) {
        return report;
    }
    store.open();
    if (report.resumed > 0) {
        observer.say(
            fmt::format("Resuming: {} of {} trials are stored.", report.resumed, progress.tasks));
    }
    std::optional<parallel::Coordinator> coordinator;
    if (auto backlog = backlog_of(plan, store.ledger()); backlog.size > 0) {
        auto untried = backlog.size;
        invitation.send(plan.config());
        experiment->data.broadcast(world);
        coordinator.emplace(world, task_function(experiment, 0, threads), std::move(backlog));
        coordinator->run([&](Results const& results) {
            store.add(results);
            untried -= results.size();
            observer.show(progress);
        });
        report.was_stopped = untried > 0;
    }
    report.overview = store.close();
    report.progress = progress;
    return report;
}

void follow_run(parallel::World const& world, int threads) {
    threads = threads_of_rank(world, threads);
    static_cast<void>(survey(world, threads));
    std::string config;
    world.broadcast(config);
    if (config.empty()) {
        return;
    }
    auto const experiment =
        std::make_shared<Experiment>(config::parse_yaml(config, "rank 0's config"), Shard{});
    experiment->data.broadcast(world);
    parallel::work(world, task_function(experiment, world.rank(), threads));
}

CheckedRun check_run(RunRequest const& request, Messenger const& warn) {
    auto const experiment = read_experiment(request);
    experiment->data.load_and_check({request.threads}, warn);
    auto const& plan = experiment->plan;
    return {{experiment, &plan},
            count_stored(request.results, {&request.config, 1}, plan,
                         manifest_of(plan, experiment->data.fingerprints(), {}), warn)};
}

}  // namespace epitome::experiments

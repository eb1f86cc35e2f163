#include "experiments/run.hpp"

#include <malloc.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "core/parallel.hpp"
#include "io/guard.hpp"
#include "outside/python.hpp"
#include "parallel/scheduler.hpp"
#include "parallel/signals.hpp"
#include "plan/completion.hpp"
#include "plan/inspection.hpp"
#include "storage/store.hpp"
#include "task_runner.hpp"

namespace epitome::experiments {
namespace {

std::string config_stored_at(io::Path const& results) try {
    if (std::error_code ignored; std::filesystem::is_other(results, ignored)) {
        return "";
    }
    io::Peek const peek;
    SavedRun const saved(behind_link(results));
    return saved.exists() ? saved.manifest().config : "";
} catch (std::runtime_error const&) {
    return "";  // The fault is reported when the destination is opened.
}

std::shared_ptr<Experiment> read_experiment(RunRequest const& request, Messenger const& warn) {
    auto root = config::load(request.config, request.overrides);
    expand_globs(root);
    expand_graph_pairs(root);
    name_usual_distance(
        root, [&] { return config_stored_at(request.results); }, warn);
    auto experiment = std::make_shared<Experiment>(std::move(root), request.shard);
    experiment->code =
        CodeFiles::read(experiment->plan.code(), absolute(request.config).parent_path());
    return experiment;
}

/// Refuses Python files that cannot work, before any task does so a thousand times.
void check_python(Experiment const& experiment, bool imports, Execution const& execution) {
    Python python(experiment.code);
    for (auto const& code : experiment.plan.code()) {
        try {
            if (code.command.empty() && imports) {
                python.load(code, execution);
            } else if (code.command.empty()) {
                python.check(code, execution);
            }
        } catch (InputError const& error) {
            throw InputError(code.location, error.what());
        }
    }
}

Manifest manifest_of(Experiment const& experiment, Fitness const& fitness, Provenance provenance) {
    auto manifest = manifest_of(experiment.plan, fitness);
    manifest.data_sets = fingerprint_lines(experiment.data);
    manifest.code = experiment.code.fingerprints(experiment.plan.code());
    manifest.folder = experiment.code.folder;
    manifest.provenance = std::move(provenance);
    return manifest;
}

/// Takes over the stored trials. Rank 0 alone computes the figures that they lack.
void adopt_stored(Store& store, SharedExperiment const& experiment, bool redoes_changed,
                  Execution const& execution, Observer const& observer) {
    auto const& plan = experiment->plan;
    std::unique_ptr<TaskRunner> runner;
    auto const measure = [&](Task task, std::string_view kept) {
        if (!runner) {
            observer.say("Computing the new measures from the stored answers.");
            runner =
                make_runner(experiment, {.threads = execution.threads, .timeout = plan.timeout()});
        }
        report_progress(execution, 0);
        try {
            parallel::Row row;
            runner->carry_out({Order::Kind::measure, task, kept}, row, execution);
            return row.values;
        } catch (std::runtime_error const& error) {
            auto const at = plan.locate(task);
            throw MeasureFailed(fmt::format("cannot measure the stored answer of {}, repeat {}: {}",
                                            plan.describe(at.instance, at.method), at.repeat,
                                            error.what()));
        }
    };
    store.adopt_own(observer.warn, {measure, redoes_changed});
}

/// The other ranks wait for the experiment. No bytes tell them that there is no work.
struct Dismissal {
    parallel::MpiTeam const* waiting;

    ~Dismissal() {
        if (std::string none; waiting != nullptr) {
            waiting->broadcast(none);
        }
    }
};

/// Collective. The other ranks have the plan, and so know which data sets there are.
void share_data(parallel::MpiTeam const& team, Experiment& experiment) {
    auto const& instances = experiment.plan.instances();
    for (std::size_t index = 0; team.size() > 1 && index < instances.size(); ++index) {
        experiment.data.try_emplace(data_identity(instances, instances.at(index)));
    }
    for (auto& [identity, set] : experiment.data) {
        team.broadcast(set.bytes);
    }
}

void stop_if_signalled(double /*share_done*/) {
    if (parallel::stop_signalled()) {
        throw StoppedWhileLoading();
    }
}

/// Tasks that failed before come last. Timeouts may fill a whole job, which must not keep a
/// requeued run from ever reaching the untried ones.
parallel::Backlog backlog_of(Plan const& plan, Fitness const& fitness, Ledger const& ledger) {
    auto const is_untried = [&](Task task) {
        return !ledger.is_done(task) && !ledger.has_failed(task) && plan.in_shard(task) &&
               (fitness.skipped.empty() || !fitness.skips(plan.locate(task)));
    };
    auto const& progress = ledger.progress();
    // The ledger gains failures during the run, so those from before are noted now.
    auto next = [is_untried, untried = progress.remaining(), failed = ledger.failed_tasks(),
                 task = Task{0}]() mutable {
        if (untried > 0) {
            while (!is_untried(task)) {
                ++task;
            }
            return --untried > 0 ? task++ : std::exchange(task, 0);
        }
        while (!failed[task]) {
            ++task;
        }
        return task++;
    };
    return {progress.tasks - progress.done, std::move(next)};
}

}  // namespace

RunReport lead_run(parallel::MpiTeam const& team, RunRequest const& request,
                   Observer const& observer) {
    int const threads = request.threads > 0 ? request.threads : team.share_of_cores();
    auto provenance = survey(team, threads);
    Dismissal dismissal{&team};

    auto const experiment = read_experiment(request, observer.warn);
    auto const& plan = experiment->plan;
    Destination const destination(request.results, {&request.config, 1});
    Execution const loading{threads, stop_if_signalled};
    check_python(*experiment, false, loading);
    auto const fitness = inspect(plan, experiment->data, loading, observer.warn).fitness;
    Store store(destination, plan, manifest_of(*experiment, fitness, std::move(provenance)));
    adopt_stored(store, experiment, request.redoes_changed, loading, observer);

    auto const& progress = store.ledger().progress();
    RunReport report{.progress = progress,
                     .resumed = progress.done,
                     .skipped = fitness.skipped_in_shard(plan),
                     .threads = threads};
    if (store.is_up_to_date()) {
        return report;
    }
    store.open();
    if (report.resumed > 0) {
        observer.say(
            fmt::format("Resuming: {} of {} trials are stored.", report.resumed, progress.tasks));
    }
    malloc_trim(0);  // Tasks run on a thread whose heap cannot reuse what the loading has freed.
    auto backlog = backlog_of(plan, fitness, store.ledger());
    auto untried = backlog.size;
    dismissal.waiting = nullptr;
    auto bytes = packed(*experiment);
    team.broadcast(bytes);
    share_data(team, *experiment);
    auto const add = [&](Results const& results) {
        store.add(results);
        untried -= results.size();
        observer.show(progress);
    };
    parallel::coordinate(team, task_function(experiment, 0, threads), std::move(backlog), add,
                         [&] { report.overview = store.close(); });
    report.was_stopped = untried > 0;
    report.progress = progress;
    return report;
}

void follow_run(parallel::MpiTeam const& team, int threads) {
    threads = threads > 0 ? threads : team.share_of_cores();
    static_cast<void>(survey(team, threads));
    std::string bytes;
    team.broadcast(bytes);
    if (!bytes.empty()) {
        auto const experiment = unpacked_experiment(bytes);
        share_data(team, *experiment);
        parallel::work(team, task_function(experiment, team.rank(), threads));
    }
}

CheckedRun check_run(RunRequest const& request, Messenger const& warn) {
    auto const experiment = read_experiment(request, warn);
    auto const& plan = experiment->plan;
    Execution const execution{request.threads};
    check_python(*experiment, true, execution);
    auto [fitness, task_bytes] = inspect(plan, experiment->data, execution, warn);
    auto const stored =
        count_stored(request.results, {&request.config, 1}, plan,
                     manifest_of(*experiment, fitness, {}), warn, request.redoes_changed);
    constexpr double program_mb = 30;
    double data_mb = 0;
    for (auto const& [identity, set] : experiment->data) {
        data_mb += static_cast<double>(set.bytes.size()) / 1e6;
    }
    // Under a timeout, tasks run in a second process, which holds a copy of their data.
    double const processes = plan.timeout() > 0 ? 2 : 1;
    return {{experiment, &plan},
            std::move(fitness),
            stored,
            data_mb,
            processes * (program_mb + data_mb) + task_bytes / 1e6};
}

}  // namespace epitome::experiments

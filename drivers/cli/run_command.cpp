#include <csignal>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "experiments/run.hpp"
#include "parallel/signals.hpp"
#include "run_summary.hpp"

namespace epitome::cli {
namespace {

using experiments::Progress;
using experiments::RunRequest;
using experiments::Shard;

struct RunArguments {
    CommonArguments common;
    RunRequest request;
    std::string shard;  ///< Empty for the whole experiment.
    bool dry_run = false;
};

RunRequest request_of(RunArguments const& arguments) {
    auto request = arguments.request;
    request.results = arguments.common.output;
    request.shard = arguments.shard.empty() ? Shard{} : Shard::parse(arguments.shard);
    request.threads = arguments.common.threads;
    if (request.results.empty()) {
        auto const [index, count] = request.shard;
        request.results = request.config.stem();
        request.results += count == 1 ? ".h5" : fmt::format(".shard-{}-of-{}.h5", index, count);
    }
    return request;
}

ExitStatus list_work(RunRequest const& request, bool as_json) {
    auto const [plan, fitness, stored, data_mb, memory_mb] = experiments::check_run(request, warn);
    auto const skipped = fitness.skipped_in_shard(*plan);
    auto const tasks = plan->tasks_in_shard() - skipped;
    auto const instance_settings = plan->instances().size();
    auto const method_settings = plan->methods().size();
    say(fmt::format("{} tasks{}: {} instance settings x {} repeats x {} method settings{}.", tasks,
                    request.shard.count > 1 ? " in shard " + request.shard.text() + " of" : "",
                    instance_settings, plan->repeats(), method_settings,
                    skipped > 0 ? fmt::format(", less {} that are skipped", skipped) : ""));
    say(fmt::format("Memory: roughly {:.0f} MB for each rank, of which {:.0f} MB are data{}.",
                    memory_mb, data_mb,
                    plan->code().empty() ? "" : ", and whatever your own code needs"));
    if (stored > 0) {
        say(fmt::format("{} are stored in {}, and {} would run.", stored, request.results.string(),
                        tasks - stored));
    }
    if (as_json) {
        print_json({{"workload", plan->workload_name()},
                    {"tasks", tasks},
                    {"stored", stored},
                    {"instance_settings", instance_settings},
                    {"repeats", plan->repeats()},
                    {"method_settings", method_settings},
                    {"skipped", skipped},
                    {"data_mb", data_mb},
                    {"memory_mb", memory_mb}});
        return ExitStatus::done;
    }
    io::OutputFile listing({});
    for (std::size_t instance = 0; instance < instance_settings; ++instance) {
        auto const repeats = plan->repeats_in_shard(instance);
        for (std::size_t method = 0; repeats > 0 && method < method_settings; ++method) {
            if (!fitness.skips({instance, 0, method})) {
                listing.write(fmt::format("{} x {}\n", repeats, plan->describe(instance, method)));
            }
        }
    }
    listing.commit();
    return ExitStatus::done;
}

experiments::RunReport lead_with_progress(parallel::MpiTeam const& team,
                                          RunRequest const& request) {
    ProgressBar bar("run");
    double next_update = 0;
    auto const show = [&](Progress const& progress) {
        constexpr double seconds_between_updates = 0.05;
        if (progress.elapsed_seconds < next_update) {
            return;
        }
        next_update = progress.elapsed_seconds + seconds_between_updates;
        auto const ended = progress.tasks - progress.remaining();
        bar.show(static_cast<double>(ended) / static_cast<double>(progress.tasks),
                 fmt::format("{}/{}, {} left", ended, progress.tasks,
                             duration_text(progress.seconds_left().value_or(0))));
    };
    return experiments::lead_run(team, request, {say, warn, show});
}

ExitStatus lead(parallel::MpiTeam const& team, RunRequest const& request, bool as_json) {
    experiments::RunReport report;
    try {
        report = lead_with_progress(team, request);
    } catch (experiments::StoppedWhileLoading const&) {
        say("Stopped on request, before any task. Nothing was changed.");
        return ExitStatus::stopped;
    }
    say_results(report.overview, report.progress, request.results);
    if (report.skipped > 0) {
        say(fmt::format("Skipped tasks: {}. /skipped says why.", report.skipped));
    }
    if (report.was_stopped) {
        say("Stopped on request. The same command goes on from here.");
    }
    if (as_json) {
        auto summary = progress_json(report.progress);
        summary["resumed"] = report.resumed;
        summary["ran"] = report.progress.done - report.resumed;
        summary["skipped"] = report.skipped;
        summary["ranks"] = team.size();
        summary["threads"] = report.threads;
        summary["results"] = request.results.string();
        print_json(summary);
    }
    if (report.was_stopped) {
        return ExitStatus::stopped;
    }
    return report.progress.failed > 0 ? ExitStatus::failed : ExitStatus::done;
}

ExitStatus run_experiment(RunArguments const& arguments, parallel::MpiTeam const& team) {
    auto const request = request_of(arguments);
    if (arguments.dry_run) {
        return team.leads() ? list_work(request, arguments.common.json) : ExitStatus::done;
    }
    // Copies with shards of their own are alone on purpose.
    if (arguments.shard.empty()) {
        team.refuse_lone_copy();
    }
    if (team.leads()) {
        return lead(team, request, arguments.common.json);
    }
    auto const status = reporting_failures([&] {
        experiments::follow_run(team, request.threads);
        return ExitStatus::done;
    });
    if (status != ExitStatus::done) {
        team.abort(static_cast<int>(ExitStatus::failed));  // The others would wait for this rank.
    }
    return status;
}

}  // namespace

void add_run_commands(CLI::App& program, std::vector<Command>& commands) {
    auto const arguments = std::make_shared<RunArguments>();
    auto& command = *program.add_subcommand(
        "run", "Run or resume an experiment, alone or under mpirun or srun");
    command.add_option("config", arguments->request.config, "The experiment, in YAML")
        ->required()
        ->type_name("CONFIG");
    add_common_flags(command, arguments->common,
                     "The results file (default: the config's name with .h5, in this folder)");
    command
        .add_option("--set", arguments->request.overrides,
                    "Override a key of the config; may repeat")
        ->type_name("KEY.PATH=VALUE")
        ->allow_extra_args(false);
    command.add_option("--shard", arguments->shard, "Run one of K shares; I counts from 0 or 1")
        ->type_name("I/K");
    command.add_flag("--dry-run", arguments->dry_run,
                     "Check the config, list the work and estimate its memory");
    command.add_flag("--redo-changed", arguments->request.redoes_changed,
                     "Run stored trials again if their Python file or command has changed");
    command.footer(
        "Examples:\n"
        "  mpirun -n 8 epitome run configs/paper/median.yaml -o median.h5\n"
        "  epitome run configs/paper/median.yaml --set repeats=10 --set instances.n=[5,10]\n\n"
        "The same command again resumes. SIGTERM, SIGINT and SIGUSR1 save and exit with 75.");
    // A signal may come while MPI starts.
    command.callback([arguments] {
        if (!arguments->dry_run) {
            parallel::catch_stop_signals();
        }
    });
    commands.push_back(
        {.flags = &command,
         .run_together = [arguments](auto& team) { return run_experiment(*arguments, team); },
         .locks_its_output = true});
    add_result_commands(program, commands);
}

}  // namespace epitome::cli

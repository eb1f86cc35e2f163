#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "experiments/run.hpp"
#include "run_commands.hpp"
#include "run_summary.hpp"

namespace epitome::cli {
namespace {

using experiments::Progress;
using experiments::RunRequest;
using experiments::Shard;

RunRequest request_of(RunArguments const& arguments) {
    RunRequest request{.config = arguments.config,
                       .overrides = arguments.overrides,
                       .results = arguments.common.output,
                       .shard = arguments.shard.empty() ? Shard{} : Shard::parse(arguments.shard),
                       .threads = arguments.common.threads,
                       .redoes_changed = arguments.redo_changed};
    if (request.results.empty()) {
        auto const [index, count] = request.shard;
        request.results = arguments.config.stem();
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

}  // namespace

ExitStatus run_experiment(RunArguments const& arguments, parallel::MpiTeam const& team) {
    RunRequest request;
    auto const begin = [&] {
        request = request_of(arguments);
        if (arguments.dry_run) {
            return list_work(request, arguments.common.json);
        }
        // Copies with shards of their own are alone on purpose.
        if (arguments.shard.empty()) {
            team.refuse_lone_copy();
        }
        return ExitStatus::done;
    };
    bool const leads = team.rank() == 0;
    auto const begun = agree(team, leads ? reporting_failures(begin) : ExitStatus::done);
    if (begun != ExitStatus::done || arguments.dry_run) {
        return begun;
    }
    auto const status = reporting_failures([&] {
        if (leads) {
            return lead(team, request, arguments.common.json);
        }
        experiments::follow_run(team, arguments.common.threads);
        return ExitStatus::done;
    });
    if (!leads && status != ExitStatus::done) {
        team.abort(static_cast<int>(ExitStatus::failed));  // The others would wait for this rank.
    }
    return status;
}

}  // namespace epitome::cli

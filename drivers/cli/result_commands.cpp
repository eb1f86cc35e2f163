/// `epitome status`, `merge` and `replay`.
#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "core/text.hpp"
#include "experiments/stored_runs.hpp"
#include "run_summary.hpp"

namespace epitome::cli {
namespace {

struct ResultArguments {
    CommonArguments common;
    std::vector<io::Path> results;
    bool partial = false;  ///< Of `merge`.
    experiments::ReplayRequest replay = {};
    std::string task = {};
};

std::string state_of(experiments::Status const& status) {
    if (status.is_running) {
        return status.progress.tasks == 0 ? "starting" : "running";
    }
    if (status.progress.remaining() > 0 || !status.has_results_file) {
        return "stopped";
    }
    return status.progress.failed > 0 ? "failed" : "complete";
}

std::string status_text(experiments::Status const& status) {
    auto const& progress = status.progress;
    auto const left = progress.seconds_left();
    return fmt::format(
        "state      {}\ntasks      {}\ndone       {}\nfailed     {}\nremaining  {}\n"
        "elapsed    {}\ntime left  {}\n",
        state_of(status), progress.tasks, progress.done, progress.failed, progress.remaining(),
        duration_text(progress.elapsed_seconds), left ? duration_text(*left) : "unknown");
}

ExitStatus show_status(ResultArguments const& arguments) {
    io::check_output(arguments.common.output);
    auto const status = experiments::status_of(arguments.results, warn);
    if (arguments.common.writes_result()) {
        io::write_file(arguments.common.output, status_text(status));
    }
    if (arguments.common.json) {
        auto summary = progress_json(status.progress);
        summary["state"] = state_of(status);
        summary["complete"] = state_of(status) == "complete";
        print_json(summary);
    }
    return ExitStatus::done;
}

ExitStatus merge_shards(ResultArguments const& arguments) {
    auto const& output = arguments.common.output;
    auto const report =
        experiments::merge_results(arguments.results, output, arguments.partial, warn);
    say_results(report.overview, report.progress, output);
    if (arguments.common.json) {
        auto summary = progress_json(report.progress);
        summary["results"] = output.string();
        print_json(summary);
    }
    return report.progress.failed > 0 ? ExitStatus::failed : ExitStatus::done;
}

void say_figures(experiments::ReplayReport const& report) {
    std::vector<std::vector<std::string>> rows = {{"", "now", "stored"}};
    for (std::size_t i = 0; i < report.values.size(); ++i) {
        rows.push_back({report.names[i], fmt::format("{:.6g}", report.values[i]),
                        report.stored.empty() ? "-" : fmt::format("{:.6g}", report.stored[i])});
    }
    std::ranges::for_each(aligned(rows), say);
}

Json by_name(std::vector<std::string> const& names, std::vector<double> const& values) {
    Json figures;
    for (std::size_t i = 0; i < values.size(); ++i) {
        figures[names[i]] = values[i];
    }
    return figures;
}

ExitStatus replay_task(ResultArguments const& arguments) {
    auto const task = parse_integer(arguments.task);
    if (!task || *task < 0) {
        throw InputError("a task is a number from the column 'task', not " +
                         excerpt(arguments.task));
    }
    auto request = arguments.replay;
    request.task = *task;
    request.output = arguments.common.output;
    request.threads = arguments.common.threads;
    auto const report = experiments::replay(request, warn);
    say(fmt::format("Task {}: {}", *task, report.setting));
    if (report.failure) {
        say("It failed: " + *report.failure);
    } else {
        say_figures(report);
    }
    if (arguments.common.json) {
        print_json({{"task", *task},
                    {"setting", report.setting},
                    {"failure", report.failure ? Json(*report.failure) : Json()},
                    {"figures", by_name(report.names, report.values)},
                    {"stored", by_name(report.names, report.stored)}});
    }
    return report.failure ? ExitStatus::failed : ExitStatus::done;
}

Command status_command(CLI::App& program) {
    auto const arguments = std::make_shared<ResultArguments>();
    auto& command = *program.add_subcommand("status", "Tell how far a run is, also while it runs");
    command.add_option("results", arguments->results, "The run's results file, or its shards'")
        ->required()
        ->type_name("RESULTS.h5");
    add_common_flags(command, arguments->common, "Write the status here");
    command.footer("Example:\n  epitome status median.h5");
    return {&command, [arguments] { return show_status(*arguments); }};
}

Command merge_command(CLI::App& program) {
    auto const arguments = std::make_shared<ResultArguments>();
    auto& command = *program.add_subcommand("merge", "Join the shards of a run into one file");
    command.add_option("shards", arguments->results, "The shards' results files")
        ->required()
        ->type_name("SHARD.h5");
    add_common_flags(command, arguments->common, "The joined results file");
    command.get_option("--output")->required();
    command.add_flag("--partial", arguments->partial, "Join them even if tasks are missing");
    command.footer("Example:\n  epitome merge median.shard-*.h5 -o median.h5");
    return {&command, [arguments] { return merge_shards(*arguments); }};
}

Command replay_command(CLI::App& program) {
    auto const arguments = std::make_shared<ResultArguments>();
    auto& command =
        *program.add_subcommand("replay", "Run one task again, and export its instance");
    command.add_option("results", arguments->replay.results, "The run's results file")
        ->required()
        ->type_name("RESULTS.h5");
    command.add_option("task", arguments->task, "The task's number in /trials or /failures")
        ->required()
        ->type_name("TASK");
    add_common_flags(command, arguments->common, "The folder for input.npy and answer.npy");
    command.get_option("--output")->type_name("DIR");
    command
        .add_option("--folder", arguments->replay.folder,
                    "Where the config's paths start, if that has moved")
        ->type_name("DIR");
    command.add_flag("--in-process", arguments->replay.in_process,
                     "Run it in this process with no timeout, as a debugger needs");
    command.footer("Example:\n  epitome replay median.h5 17 -o task17");
    return {&command, [arguments] { return replay_task(*arguments); }};
}

}  // namespace

void add_result_commands(CLI::App& program, std::vector<Command>& commands) {
    commands.insert(commands.end(),
                    {status_command(program), merge_command(program), replay_command(program)});
}

}  // namespace epitome::cli

#include <memory>

#include "commands.hpp"
#include "parallel/signals.hpp"
#include "run_commands.hpp"

namespace epitome::cli {
namespace {

Command run_command(CLI::App& program) {
    auto const arguments = std::make_shared<RunArguments>();
    auto& command = *program.add_subcommand(
        "run", "Run or resume an experiment, alone or under mpirun or srun");
    command.add_option("config", arguments->config, "The experiment, in YAML")
        ->required()
        ->type_name("CONFIG");
    add_common_flags(command, arguments->common,
                     "The results file (default: the config's name with .h5, in this folder)");
    command.add_option("--set", arguments->overrides, "Override a key of the config; may repeat")
        ->type_name("KEY.PATH=VALUE")
        ->allow_extra_args(false);
    command.add_option("--shard", arguments->shard, "Run one of K shares; I counts from 0 or 1")
        ->type_name("I/K");
    command.add_flag("--dry-run", arguments->dry_run,
                     "Check the config, list the work and estimate its memory");
    command.add_flag("--redo-changed", arguments->redo_changed,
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
    return {.flags = &command,
            .run_together = [arguments](auto& team) { return run_experiment(*arguments, team); },
            .locks_its_output = true};
}

Command status_command(CLI::App& program) {
    auto const arguments = std::make_shared<StatusArguments>();
    auto& command = *program.add_subcommand("status", "Tell how far a run is, also while it runs");
    command.add_option("results", arguments->results, "The run's results file, or its shards'")
        ->required()
        ->type_name("RESULTS.h5");
    add_common_flags(command, arguments->common, "Write the status here");
    command.footer("Example:\n  epitome status median.h5");
    return {&command, [arguments] { return show_status(*arguments); }};
}

Command merge_command(CLI::App& program) {
    auto const arguments = std::make_shared<MergeArguments>();
    auto& command = *program.add_subcommand("merge", "Join the shards of a run into one file");
    command.add_option("shards", arguments->inputs, "The shards' results files")
        ->required()
        ->type_name("SHARD.h5");
    add_common_flags(command, arguments->common, "The joined results file");
    command.get_option("--output")->required();
    command.add_flag("--partial", arguments->partial, "Join them even if tasks are missing");
    command.footer("Example:\n  epitome merge median.shard-*.h5 -o median.h5");
    return {&command, [arguments] { return merge_shards(*arguments); }};
}

Command replay_command(CLI::App& program) {
    auto const arguments = std::make_shared<ReplayArguments>();
    auto& command =
        *program.add_subcommand("replay", "Run one task again, and export its instance");
    command.add_option("results", arguments->results, "The run's results file")
        ->required()
        ->type_name("RESULTS.h5");
    command.add_option("task", arguments->task, "The task's number in /trials or /failures")
        ->required()
        ->type_name("TASK");
    add_common_flags(command, arguments->common, "The folder for input.npy and answer.npy");
    command.get_option("--output")->type_name("DIR");
    command
        .add_option("--folder", arguments->folder,
                    "Where the config's paths start, if that has moved")
        ->type_name("DIR");
    command.add_flag("--in-process", arguments->in_process,
                     "Run it in this process with no timeout, as a debugger needs");
    command.footer("Example:\n  epitome replay median.h5 17 -o task17");
    return {&command, [arguments] { return replay_task(*arguments); }};
}

}  // namespace

void add_run_commands(CLI::App& program, std::vector<Command>& commands) {
    commands.push_back(run_command(program));
    commands.push_back(status_command(program));
    commands.push_back(merge_command(program));
    commands.push_back(replay_command(program));
}

}  // namespace epitome::cli

/// Parses the command line, and turns failures into messages and exit statuses.
#include "program.hpp"

#include <chrono>
#include <csignal>
#include <new>
#include <thread>

#include <fmt/format.h>

#include "commands.hpp"
#include "epitome/core/error.hpp"
#include "epitome/core/version.hpp"
#include "epitome/experiments.hpp"
#include "experiments/helper_process.hpp"
#include "memory.hpp"
#include "parallel/launch.hpp"
#include "parallel/scheduler.hpp"

namespace epitome::cli {

void add_common_flags(CLI::App& command, CommonArguments& arguments,
                      std::string const& output_help) {
    auto const take_output = [&arguments](std::string const& name) {
        arguments.output = name == "-" ? "" : name;
    };
    command.add_option_function<std::string>("-o,--output", take_output, output_help)
        ->type_name("FILE");
    command.add_flag("--json", arguments.json, "Print the summary as JSON on standard output");
    command.add_option("--threads", arguments.threads, "Threads (default: the usable cores)")
        ->check(CLI::Range(1, 1024));
}

namespace {

ExitStatus report(ExitStatus status, std::string const& message) {
    say("epitome: " + message);
    return status;
}

ExitStatus run_on_team(Command const& command, parallel::MpiTeam const& team) {
    if (command.run_together) {
        if (!command.locks_its_output) {
            team.refuse_lone_copy();
        }
        try {
            return command.run_together(team);
        } catch (std::exception const&) {
            if (team.leads()) {
                throw;
            }
        }
    } else if (team.leads()) {
        if (team.size() > 1) {
            say(fmt::format("{} cannot share its work between ranks, so it runs on rank 0 alone",
                            command.flags->get_name()));
        }
        return command.run();
    }
    return ExitStatus::done;
}

ExitStatus launch(Command const& command, std::span<char* const> words) {
    using parallel::Joining;
    parallel::MpiTeam const team(words,
                                 command.locks_its_output ? Joining::even_in_script
                                 : command.run_together   ? Joining::unless_in_script
                                                          : Joining::if_launched_as_typed,
                                 out_of_memory_message);
    return agree(team, reporting_failures([&] { return run_on_team(command, team); }));
}

ExitStatus parse_and_run(int argc, char** argv) {
    std::span<char* const> const words(argv, static_cast<std::size_t>(argc));
    CLI::App program(
        "Finds what represents a whole: medians of correspondences and even splits of tables.",
        "epitome");
    program.set_version_flag("--version", "epitome " + std::string(version()));
    program.require_subcommand(0, 1);
    program.footer("Each command has its own --help, with examples.");
    std::vector<Command> commands;
    add_median_command(program, commands);
    add_match_command(program, commands);
    add_consensus_command(program, commands);
    add_table_commands(program, commands);
    add_run_commands(program, commands);
    try {
        program.parse(argc, argv);
    } catch (CLI::Success const& request) {
        program.exit(request);
        return ExitStatus::done;
    } catch (std::exception const& error) {
        if (parallel::find_launch(words).rank > 0) {
            // If rank 0 has the same words, it speaks, and its exit makes mpirun end this rank.
            std::this_thread::sleep_for(std::chrono::seconds(3));
        }
        throw InputError(std::string(error.what()) + " (see --help)");
    }
    for (auto const& command : commands) {
        if (command.flags->parsed()) {
            return launch(command, words);
        }
    }
    say(program.help());
    return ExitStatus::bad_input;
}

}  // namespace

ExitStatus reporting_failures(std::function<ExitStatus()> const& work) {
    try {
        return work();
    } catch (InputError const& error) {
        return report(ExitStatus::bad_input, error.what());
    } catch (std::bad_alloc const& error) {
        return report(ExitStatus::failed, out_of_memory_message(error));
    } catch (std::exception const& error) {
        return report(ExitStatus::failed, error.what());
    }
}

ExitStatus agree(parallel::MpiTeam const& team, ExitStatus status) {
    std::string byte(1, static_cast<char>(status));
    team.broadcast(byte);
    return static_cast<ExitStatus>(byte.front());
}

int run_main(int argc, char** argv) {
    // Past a file size limit, fail the write with a message instead of dying.
    std::signal(SIGXFSZ, SIG_IGN);
    // If the caller has left this signal ignored, the kernel would drop the statuses of children.
    std::signal(SIGCHLD, SIG_DFL);
    io::remove_leftovers_on_signals();
    io::guard_files();
    auto const status = static_cast<int>(reporting_failures([&] {
        auto const helped = experiments::serve_as_helper({argv, static_cast<std::size_t>(argc)});
        return helped ? ExitStatus::done : parse_and_run(argc, argv);
    }));
    if (parallel::task_left_running()) {
        std::_Exit(status);
    }
    return status;
}

}  // namespace epitome::cli

int epitome::run_program(int argc, char** argv) {
    experiments::isolate_all_tasks();
    return cli::run_main(argc, argv);
}

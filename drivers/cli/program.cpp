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

ExitStatus run_where_due(Command const& command, std::span<char* const> words) {
    if (command.uses_ranks || !parallel::is_one_of_copies(words)) {
        return command.run();
    }
    if (command.run_on_ranks) {
        return command.run_on_ranks(words);
    }
    if (parallel::is_later_rank()) {
        return ExitStatus::done;
    }
    say(fmt::format("{} cannot share its work between ranks, so it runs on rank 0 alone",
                    command.flags->get_name()));
    return command.run();
}

ExitStatus parse_and_run(int argc, char** argv) {
    CLI::App program(
        "Finds what represents a whole: medians of correspondences and even splits of tables.",
        "epitome");
    program.set_version_flag("--version", "epitome " + std::string(version()));
    program.require_subcommand(0, 1);
    program.footer("Each command has its own --help, with examples.");
    std::vector<Command> commands;
    add_median_command(program, commands);
    add_consensus_command(program, commands);
    add_table_commands(program, commands);
    add_run_commands(program, commands);
    try {
        program.parse(argc, argv);
    } catch (CLI::Success const& request) {
        program.exit(request);
        return ExitStatus::done;
    } catch (std::exception const& error) {
        if (parallel::is_later_rank()) {
            // Every rank has the same words. Let rank 0 speak, before an exit makes mpirun end it.
            std::this_thread::sleep_for(std::chrono::seconds(2));
            return ExitStatus::bad_input;
        }
        throw InputError(std::string(error.what()) + " (see --help)");
    }
    for (auto const& command : commands) {
        if (command.flags->parsed()) {
            return run_where_due(command, {argv, static_cast<std::size_t>(argc)});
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

int run_main(int argc, char** argv) {
    // Past a file size limit, fail the write with a message instead of dying.
    std::signal(SIGXFSZ, SIG_IGN);
    // If the caller has left this signal ignored, the kernel would drop the statuses of children.
    std::signal(SIGCHLD, SIG_DFL);
    io::remove_leftovers_on_signals();
    io::guard_files();
    return static_cast<int>(reporting_failures([&] {
        auto const helped = experiments::serve_as_helper({argv, static_cast<std::size_t>(argc)});
        return helped ? ExitStatus::done : parse_and_run(argc, argv);
    }));
}

}  // namespace epitome::cli

int epitome::run_program(int argc, char** argv) {
    experiments::isolate_all_tasks();
    return cli::run_main(argc, argv);
}

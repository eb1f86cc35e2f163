/// Declares the commands to CLI11.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <CLI/CLI.hpp>

#include "console.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::cli {

/// It has one of the two functions, which is called after parsing if the user chose this command.
struct Command {
    CLI::App* flags;
    /// For work that ranks cannot share. Of several ranks with one command, the first does it.
    std::function<ExitStatus()> run = {};
    /// Every rank of the team calls it. All must fail together, as only the first one's exception
    /// is reported, and its status is that of all.
    std::function<ExitStatus(parallel::MpiTeam const&)> run_together = {};
    /// Whether the ranks lock one file, so that copies which cannot join would refuse each other.
    /// Such a command joins even from a script, and calls `refuse_lone_copy` by itself.
    bool locks_its_output = false;
};

/// Adds -o, --json and --threads.
void add_common_flags(CLI::App& command, CommonArguments& arguments,
                      std::string const& output_help);

void add_median_command(CLI::App& program, std::vector<Command>& commands);
void add_match_command(CLI::App& program, std::vector<Command>& commands);
void add_consensus_command(CLI::App& program, std::vector<Command>& commands);
void add_table_commands(CLI::App& program, std::vector<Command>& commands);
void add_run_commands(CLI::App& program, std::vector<Command>& commands);
void add_result_commands(CLI::App& program, std::vector<Command>& commands);

}  // namespace epitome::cli

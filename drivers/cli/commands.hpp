/// Declares the commands to CLI11. Only *_flags.cpp and program.cpp include this, as CLI11 is slow
/// to compile; each command's work is in *_command.cpp and takes a plain struct.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <CLI/CLI.hpp>

#include "console.hpp"

namespace epitome::cli {

struct Command {
    CLI::App* flags;
    std::function<ExitStatus()> run;  ///< Called after parsing, if the user chose this command.
    bool uses_ranks = false;          ///< Whether `run` finds the other ranks by itself.
    /// If set, it takes the place of `run` where a launcher has started copies of the command.
    std::function<ExitStatus(std::span<char* const> words)> run_on_ranks = {};
};

/// Adds -o, --json and --threads.
void add_common_flags(CLI::App& command, CommonArguments& arguments,
                      std::string const& output_help);

void add_median_command(CLI::App& program, std::vector<Command>& commands);
void add_consensus_command(CLI::App& program, std::vector<Command>& commands);
void add_table_commands(CLI::App& program, std::vector<Command>& commands);
void add_run_commands(CLI::App& program, std::vector<Command>& commands);

}  // namespace epitome::cli

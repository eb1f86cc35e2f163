/// Makes flags of declared options.
#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "epitome/jobs/options.hpp"

namespace epitome::cli {

/// `heading` names their group in the help. What the options refer to must outlive the parsing.
void add_flags(CLI::App& command, Options const& options, std::string const& heading = "Options");

}  // namespace epitome::cli

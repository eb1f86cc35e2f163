#pragma once

#include <string>
#include <vector>

#include "table_commands.hpp"

namespace epitome::cli {

/// The summary of a split, as text or as JSON, and then its warnings. `files` is a line on the
/// parts' files, or empty.
void show_split(SplitArguments const& arguments, SplitReport const& report, double read_seconds,
                std::string const& files);

}  // namespace epitome::cli

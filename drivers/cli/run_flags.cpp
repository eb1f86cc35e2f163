#include "commands.hpp"

namespace epitome::cli {

void add_run_commands(CLI::App& /*program*/, std::vector<Command>& /*commands*/) {}

}  // namespace epitome::cli

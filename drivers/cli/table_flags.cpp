#include "commands.hpp"

namespace epitome::cli {

void add_table_commands(CLI::App& /*program*/, std::vector<Command>& /*commands*/) {}

}  // namespace epitome::cli

#include "commands.hpp"

namespace epitome::cli {

void add_median_command(CLI::App& /*program*/, std::vector<Command>& /*commands*/) {}

}  // namespace epitome::cli

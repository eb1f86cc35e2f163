#pragma once

#include "config/node.hpp"

namespace epitome::experiments {

/// Adds `distance: kendall` to a median's config whose instances are rankings, if a method names no
/// distance. It goes into the config, as a task's identity must show it. Throws InputError if only
/// some of the instances are rankings.
void name_usual_distance(config::Node& root);

}  // namespace epitome::experiments

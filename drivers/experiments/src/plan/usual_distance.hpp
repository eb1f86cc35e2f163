#pragma once

#include <functional>
#include <string>

#include "config/node.hpp"
#include "experiments/observer.hpp"

namespace epitome::experiments {

/// Adds `distance: kendall` to a median's config whose instances are rankings, if a method names no
/// distance. It goes into the config, as a task's identity must show it. If only some of the
/// instances are rankings, it stays hamming, which suits them all, with a warning.
///
/// `stored_config` gives the config of the run that is resumed, or "". One that names no distance
/// has its trials under hamming, as all had up to release 1.1, and goes on so.
void name_usual_distance(config::Node& root, std::function<std::string()> const& stored_config,
                         Messenger const& warn);

}  // namespace epitome::experiments

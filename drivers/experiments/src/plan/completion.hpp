/// Writes out what a config leaves to its files, in the order of these functions. The config then
/// says all that its plan depends on, so other ranks and `merge` need no files.
#pragma once

#include <functional>
#include <string>

#include "config/node.hpp"
#include "experiments/observer.hpp"

namespace epitome::experiments {

/// Replaces each pattern under `files` by its matches, in the order of their bytes.
///
/// `*`, `?` and `[a-z]` match within a name, but never a leading dot, and `**` matches any number
/// of folders. A name that exists is no pattern. Throws InputError if a pattern matches nothing.
void expand_globs(config::Node& root);

/// A table under `pairs` becomes a list of each row's files. The method `each-input` gets the list
/// of the matchers that suit every instance. Where all instances are pairs, a method without a
/// distance gets that of `epitome match`. Throws InputError.
void expand_graph_pairs(config::Node& root);

/// Adds `distance: kendall` to a median's config whose instances are rankings, if a method names no
/// distance. It goes into the config, as a task's identity must show it. If only some of the
/// instances are rankings, it stays hamming, which suits them all, with a warning.
///
/// `stored_config` gives the config of the run that is resumed, or "". One that names no distance
/// has its trials under hamming, as all had up to release 1.1, and goes on so.
void name_usual_distance(config::Node& root, std::function<std::string()> const& stored_config,
                         Messenger const& warn);

}  // namespace epitome::experiments

#pragma once

#include "config/node.hpp"

namespace epitome::experiments {

/// Replaces each pattern under `files` by its matches, in the order of their bytes. The config then
/// says all that its plan depends on, so other ranks and `merge` need no files.
///
/// `*`, `?` and `[a-z]` match within a name, but never a leading dot, and `**` matches any number
/// of folders. A name that exists is no pattern. Throws InputError if a pattern matches nothing.
void expand_globs(config::Node& root);

}  // namespace epitome::experiments

/// A config file with the command line's changes to it.
#pragma once

#include <span>
#include <string>

#include "config/node.hpp"
#include "io/files.hpp"

namespace epitome::config {

/// Applies "key.path=value", where the value is YAML. A step into a list is a position from 0, or
/// the `name` of an item: `methods.1.iterations` or `methods.evolutionary.iterations`.
void apply_override(Node& root, std::string const& assignment);

/// The map in a YAML file of at most 4 MB, with `overrides` applied in order.
[[nodiscard]] Node load(io::Path const& path, std::span<std::string const> overrides);

}  // namespace epitome::config

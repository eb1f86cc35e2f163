/// YAML to trees and back, and the command line's changes to a config.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "config/node.hpp"
#include "io/files.hpp"

namespace epitome::config {

/// One document, with its aliases and merge keys resolved. `source` names it in messages.
///
/// Throws InputError at a repeated key, a second document, an alias cycle, nesting deeper than 32,
/// and a tree that its aliases expand past 200,000 values.
[[nodiscard]] Node parse_yaml(std::string_view text, std::string const& source);

/// Text that `parse_yaml` reads as the same tree.
[[nodiscard]] std::string to_yaml(Node const& root);

/// Applies "key.path=value", where the value is YAML. A step into a list is a position from 0, or
/// the `name` of an item: `methods.1.iterations` or `methods.evolutionary.iterations`.
void apply_override(Node& root, std::string const& assignment);

/// The map in a YAML file of at most 4 MB, with `overrides` applied in order.
[[nodiscard]] Node load(io::Path const& path, std::span<std::string const> overrides);

}  // namespace epitome::config

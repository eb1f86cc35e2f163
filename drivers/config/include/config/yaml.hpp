/// YAML to trees and back.
#pragma once

#include <string>
#include <string_view>

#include "config/node.hpp"

namespace epitome::config {

/// One document, with its aliases and merge keys resolved. `source` names it in messages.
///
/// Throws InputError at a repeated key, a second document, an alias cycle, nesting deeper than 32,
/// and a tree that its aliases expand past 200,000 values.
[[nodiscard]] Node parse_yaml(std::string_view text, std::string const& source);

/// Text that `parse_yaml` reads as the same tree.
[[nodiscard]] std::string to_yaml(Node const& root);

}  // namespace epitome::config

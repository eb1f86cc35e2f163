/// Ranges of numbers in a config.
#pragma once

#include <cstddef>
#include <vector>

#include "config/node.hpp"

namespace epitome::config {

inline constexpr std::size_t max_range_values = 100'000;

/// The numbers of `{from: a, to: b}`, with an optional `step` to add (default 1) or `factor` to
/// multiply by. Both ends count. Values are rounded to 15 digits, so that
/// steps of 0.1 give the 0.3 that a user would type.
[[nodiscard]] std::vector<double> expand_range(Node const& range);

}  // namespace epitome::config

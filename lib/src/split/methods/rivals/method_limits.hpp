#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string_view>

namespace epitome::detail {

/// What a split method can take.
struct MethodLimits {
    std::size_t max_rows = std::numeric_limits<std::size_t>::max();
    std::size_t max_parts = std::numeric_limits<std::size_t>::max();
    bool equal_parts = false;  ///< Sizes may differ by one row at most.
};

/// Throws InputError, with the limit, unless the method can make parts of these sizes.
void check_limits(std::string_view method, MethodLimits const& limits,
                  std::span<std::size_t const> sizes);

}  // namespace epitome::detail

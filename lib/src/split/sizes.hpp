#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace epitome::detail {

/// `rows` divided in proportion to positive `shares` by largest remainder. Ties go to the earlier
/// part, or to the earlier in `precedence` if that lists them all. A size may be 0.
[[nodiscard]] std::vector<std::size_t> apportion(std::size_t rows, std::span<double const> shares,
                                                 std::span<std::size_t const> precedence = {});

}  // namespace epitome::detail

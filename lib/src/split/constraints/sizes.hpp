#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace epitome::detail {

/// `rows` divided in proportion to positive `shares` by largest remainder. Ties go to the earlier
/// part. A size may be 0.
[[nodiscard]] std::vector<std::size_t> apportion(std::size_t rows, std::span<double const> shares);

}  // namespace epitome::detail

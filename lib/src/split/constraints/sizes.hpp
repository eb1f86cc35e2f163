#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace epitome::detail {

/// `rows` divided in proportion to positive `shares` by largest remainder. Ties go to the earlier
/// part. A size may be 0.
[[nodiscard]] std::vector<std::size_t> apportion(std::size_t rows, std::span<double const> shares);

/// Sizes that are the shares rounded up or down by lot, so that each is exact on average.
[[nodiscard]] std::vector<std::size_t> apportion_by_lot(std::size_t rows,
                                                        std::span<double const> shares,
                                                        std::uint64_t seed);

}  // namespace epitome::detail

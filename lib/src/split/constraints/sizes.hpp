#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"

namespace epitome::detail {

/// `rows` divided in proportion to positive `shares` by largest remainder. Ties go to the earlier
/// part. A size may be 0.
[[nodiscard]] std::vector<std::size_t> apportion(std::size_t rows, std::span<double const> shares);

/// Divides `count` units in proportion to `sizes`. Each part's expectation is exact.
[[nodiscard]] std::vector<std::size_t> round_systematically(std::size_t count,
                                                            std::span<std::size_t const> sizes,
                                                            Random& random);

/// Sizes that are the shares rounded up or down by lot, so that each is exact on average.
[[nodiscard]] std::vector<std::size_t> apportion_by_lot(std::size_t rows,
                                                        std::span<double const> shares,
                                                        std::uint64_t seed);

}  // namespace epitome::detail

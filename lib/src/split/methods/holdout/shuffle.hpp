/// A shuffle that changes little when the table does.
///
/// Each unit draws a number from the seed and its key alone, and the parts take ranges of these
/// numbers. New rows only move the ranges' ends, and other columns move nothing.
#pragma once

#include <optional>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// The units by their numbers under this seed. A unit's key is the least of its rows', which are
/// `keys` or else their positions.
[[nodiscard]] std::vector<Unit> keyed_order(Units const& units, std::span<std::uint64_t const> keys,
                                            std::uint64_t seed);

/// Labels with exact sizes, strata and chances. `order` lists the free units. The units of several
/// rows are dealt first, and single rows make up for their rounding. Nothing if those are too few.
[[nodiscard]] std::optional<Labels> deal_exactly(Problem const& problem,
                                                 std::span<Unit const> order);

/// Gives each part its share of the free units, whatever their sizes and strata.
[[nodiscard]] Labels deal_by_count(Problem const& problem, std::span<Unit const> order);

}  // namespace epitome::detail

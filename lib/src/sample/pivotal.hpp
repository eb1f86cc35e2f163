/// Random rounding that keeps each amount's expectation, and nearly keeps the sum of near amounts.
///
/// This is the pivotal method of Deville and Tillé (1998), along a tree of near points: two amounts
/// meet, one becomes whole, and the other carries what is left to the next meeting. Time is
/// O(N log N) for each column.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// Rounds each amount up or down. So is their sum rounded, and that of each stratum. `strata` may
/// be empty. Returns the points' numbers, stratum by stratum and with near points close together.
std::vector<Row> round_nearby(Points points, std::span<std::int32_t const> strata, Random& random,
                              std::span<double> amounts);

}  // namespace epitome::detail

/// The draw from a whole frame, which need not be in memory.
///
/// The pool (pool.hpp) is cut into regions of near units if it is large. The number to be drawn in
/// each stratum of each region is then rounded at random, and the regions are drawn one by one
/// (slot_draw.hpp), each on one rank.
#pragma once

#include <vector>

#include "epitome/split/split.hpp"
#include "sample/chances.hpp"
#include "sample/units.hpp"

namespace epitome::detail {

struct DrawnUnit {
    std::uint64_t key = 0;  ///< A row's number, or a cluster's hash.
    double chance = 0;
};

/// On every rank, all the drawn units by rising key. Collective.
[[nodiscard]] std::vector<DrawnUnit> draw_units(EncodedRows const& units, Chances const& chances,
                                                SplitOptions const& options);

/// Leaves all ranks' units on each, by rising key. Collective.
void share_drawn(Team const& team, std::vector<DrawnUnit>& drawn);

}  // namespace epitome::detail

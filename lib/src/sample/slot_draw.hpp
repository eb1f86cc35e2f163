/// An even sample of points, in which each has exactly its own chance.
///
/// A point with chance p is due K p places in K slots, rounded at random (pivotal.hpp). A split
/// then deals these copies to the slots, so that each slot looks like all of them, and one slot is
/// drawn by lot. No slot holds a point twice, so the point's chance is p however they were filled.
/// Time is that of a split of at most 20 times the sample.
#pragma once

#include <span>
#include <vector>

#include "epitome/split/split.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// The drawn points, in rising order. Their number is the sum of the chances, rounded up or down,
/// and so is that in each stratum. Of the options it takes the method, seed, effort, strata, level
/// columns and execution.
[[nodiscard]] std::vector<Row> draw_by_slots(Points points, std::span<double const> chances,
                                             SplitOptions const& options);

/// Turns the chances into those that hold given the sample's size, which is their sum rounded up or
/// down. If that rounding is unbiased, the chances over both steps are the ones given.
void condition_on_size(std::span<double> chances, std::size_t size);

}  // namespace epitome::detail

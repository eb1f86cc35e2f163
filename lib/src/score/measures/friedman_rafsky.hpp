#pragma once

#include "score/measures/splits.hpp"

namespace epitome::detail {

/// Friedman and Rafsky's runs test (1979), for any number of parts: how many edges of the minimum
/// spanning tree join different parts, in standard deviations above a random split's mean. Parts
/// that keep to themselves give a negative figure, and parts that interleave a positive one.
///
/// On a long table the tree is grown in a few seeded neighbourhoods only. The mean and variance
/// under chance hold for any graph, so this is still a valid test, with less power.
[[nodiscard]] Figures friedman_rafsky(Splits const& splits);

}  // namespace epitome::detail

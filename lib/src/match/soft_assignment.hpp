/// Weights on some pairs of a source and a target, which stand for an undecided correspondence.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

using NodePair = std::pair<Element, Element>;

/// Scales rows and columns in turn (Sinkhorn, 1964), so that each node's weights sum to about 1,
/// with `slack` standing for its being unmatched. The pairs must be sorted by source.
void balance(std::span<NodePair const> pairs, std::span<double> weights, std::size_t targets,
             double slack);

}  // namespace epitome::detail

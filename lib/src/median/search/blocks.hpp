/// Weighted means in which each source and each target takes its partner from one of two parents.
///
/// If source x takes the image that y has in the other parent, y must change too. So the sources
/// on which the parents differ fall into blocks, the cycles and paths of a⁻¹b, and only whole
/// blocks can change. Under a distance that is a sum over the sources, every union of blocks gives
/// a mean, and the lengths that can be reached are subset sums.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "epitome/core/random.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/graph.hpp"

namespace epitome::detail {

/// Each row lists the sources of one block.
using Blocks = Ragged<Element>;

/// The two sources of each of `ties` share a block as well. Both must differ in the parents.
[[nodiscard]] Blocks differing_blocks(CorrespondenceView a, CorrespondenceView b,
                                      std::size_t targets, EdgeList const& ties = {});

/// `count` means, the i-th taking from b random blocks whose length is nearest to i / (count + 1)
/// of all. `lengths` has what each source adds to d(a, b); unless they are small whole numbers,
/// "nearest" is up to about a thousandth of the whole.
[[nodiscard]] std::vector<Correspondence> block_means(CorrespondenceView a, CorrespondenceView b,
                                                      Blocks const& blocks,
                                                      std::span<double const> lengths, int count,
                                                      Random& random);

}  // namespace epitome::detail

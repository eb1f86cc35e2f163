/// Holds a block's parts to their sizes and strata while units of unequal size trade places.
///
/// The penalty is the squared error of the parts' row counts, weighted as in packing.hpp. It is a
/// quadratic form like the energy, so it is added to the block's distance matrix, and the swap
/// search needs no other change.
#pragma once

#include <cstddef>
#include <vector>

#include "split/methods/refined/block.hpp"
#include "split/methods/refined/swap_search.hpp"

namespace epitome::detail {

class SizePenalty {
public:
    /// The penalty is 0 for the row counts that the block's labels now give.
    SizePenalty(Problem const& problem, Block const& block);

    /// Adds `strength` times the penalty to the objective of a search that has started.
    void increase(double strength, Block& block, SwapSearch& search) const;

    /// Whether each part has the rows of each stratum that it began with.
    [[nodiscard]] bool satisfied(Block const& block) const;

private:
    Units const& units_;
    Labels initial_;
    std::vector<std::size_t> kinds_;  ///< Per unit, an index into `gaps_`.
    Matrix<float> gaps_;              ///< Half the penalty, in one part, for swapping two kinds.
};

}  // namespace epitome::detail

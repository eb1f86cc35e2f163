/// Holds a cell's parts to their sizes and strata while units of unequal size trade places.
///
/// The miss of packing.hpp is a squared distance, as the energy is. So adding it to the objective
/// only adds to the cell's distances, and the search needs no other change.
#pragma once

#include <cstddef>
#include <vector>

#include "split/refined/cell.hpp"
#include "split/refined/swap_search.hpp"

namespace epitome::detail {

class Springs {
public:
    /// They are at rest with the cell's present labels.
    Springs(Problem const& problem, Cell const& cell);

    /// Adds `strength` times the miss to the objective of a search that has started on the cell.
    void tighten(double strength, Cell& cell, SwapSearch& search) const;

    /// Whether each part has the rows of each stratum that it began with.
    [[nodiscard]] bool at_rest(Cell const& cell) const;

private:
    Units const& units_;
    Labels rest_;
    std::vector<std::size_t> kinds_;  ///< Per unit, an index into `gaps_`.
    Matrix<float> gaps_;              ///< Half the miss that swapping two kinds makes in one part.
};

}  // namespace epitome::detail

/// What the finished blocks have left unbalanced, so that the next block can make up for it.
///
/// It is kept as each part's summed distances to the landmarks, which landmarks.hpp explains.
#pragma once

#include <cstddef>
#include <vector>

#include "split/methods/refined/block.hpp"
#include "split/methods/refined/landmarks.hpp"

namespace epitome::detail {

class Imbalance {
public:
    Imbalance(Problem const& problem, Landmarks const& landmarks);

    /// Adds a measured block with its final labels.
    void count(Block const& block);

    /// For each of the block's parts, how much each unit would add to its imbalance.
    void fields_on(Block const& block, PaddedMatrix& fields) const;

private:
    void count_levels(Block const& block);
    void add_fields_of_levels(Block const& block, PaddedMatrix& fields) const;

    Levels const& levels_;
    Landmarks const& landmarks_;
    std::vector<double> shares_;
    /// Per part and then for all together: the rows, and their summed distances to the landmarks.
    std::vector<double> rows_;
    Matrix<double> sums_;
    Matrix<double> level_counts_;  ///< Likewise.
};

}  // namespace epitome::detail

/// What the cells done so far have left unbalanced, as each part's potential at the landmarks.
#pragma once

#include <cstddef>
#include <vector>

#include "split/refined/cell.hpp"
#include "split/refined/landmarks.hpp"

namespace epitome::detail {

class Imbalance {
public:
    Imbalance(Problem const& problem, Landmarks const& landmarks);

    /// Adds a measured cell with its final labels.
    void count(Cell const& cell);

    /// For each of the cell's parts, how much each unit would add to its imbalance.
    void fields_on(Cell const& cell, PaddedMatrix& fields) const;

private:
    Landmarks const& landmarks_;
    std::vector<double> shares_;
    /// Per part and then for all together: the rows, and their summed distances to the landmarks.
    std::vector<double> rows_;
    Matrix<double> sums_;
};

}  // namespace epitome::detail

/// A few rows at which the cells tell each other what they left unbalanced.
///
/// A part's imbalance is a signed measure, and its potential at a point is the summed distance to
/// it. From the potential at the landmarks, interpolation by distances gives it everywhere: the
/// Nyström method for the kernel |x - z| + |y - z| - |x - y|, where z is the first landmark.
#pragma once

#include <cstddef>
#include <span>

#include "split/constraints/problem.hpp"
#include "split/refined/padded_matrix.hpp"

namespace epitome::detail {

class Landmarks {
public:
    Landmarks() = default;

    /// At most `count` of the rows of the shuffled `order`, spread out as in k-means++.
    Landmarks(Problem const& problem, std::span<Unit const> order, std::size_t count);

    [[nodiscard]] PointBlock const& block() const { return block_; }

    /// Replaces potentials at the landmarks by charges there which add up to 0 and whose potential
    /// is the opposite, up to a constant. `values` is as long as the padded block.
    void oppose(std::span<float> values) const;

private:
    void factorise(Points landmarks);

    PointBlock block_;
    PaddedMatrix factor_;                  ///< Cholesky's lower triangle, without its diagonal.
    AlignedVector<float> inverse_pivots_;  ///< 0 for a landmark that adds nothing.
};

}  // namespace epitome::detail

/// A few rows at which the cells tell each other what they left unbalanced.
///
/// A part's imbalance is a signed measure, and its potential at a point is the summed distance to
/// it. From the potential at the landmarks, interpolation by distances gives it everywhere: the
/// Nyström method for the kernel |x - z| + |y - z| - |x - y|, where z is the first landmark.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "split/constraints/problem.hpp"
#include "split/refined/padded_matrix.hpp"

namespace epitome::detail {

/// The rows from which landmarks are chosen, at even steps along the shuffled `order`.
[[nodiscard]] std::vector<Row> sample_for_landmarks(Problem const& problem,
                                                    std::span<Unit const> order);

class Landmarks {
public:
    Landmarks() = default;

    /// At most `count` of the sample's rows, spread out as in k-means++.
    Landmarks(SplitTask const& task, std::span<Row const> sample, std::size_t count);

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

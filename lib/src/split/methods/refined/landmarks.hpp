/// A few hundred rows that summarise the imbalance which finished blocks leave to later ones.
///
/// A part's imbalance gives each row a weight: positive where the part has more than its share,
/// and negative where it has less. Its potential at a point is the weighted sum of the distances to
/// that point. The potential is stored at the landmarks only, and interpolated elsewhere by the
/// Nyström method for the kernel |x - z| + |y - z| - |x - y|, where z is the first landmark.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geometry/cholesky.hpp"
#include "geometry/padded_matrix.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// The rows from which landmarks are chosen, at even steps along the shuffled `order`.
[[nodiscard]] std::vector<Row> sample_for_landmarks(Problem const& problem,
                                                    std::span<Unit const> order);

class Landmarks {
public:
    Landmarks() = default;

    /// At most `count` of the sample's rows, spread out as in k-means++.
    Landmarks(SplitTask const& task, std::span<Row const> sample, std::size_t count);

    [[nodiscard]] PointBlock const& points() const { return points_; }

    /// Solves the interpolation. On entry, `values` holds a potential at each landmark. On return,
    /// it holds a weight for each landmark. The weights add up to 0, and their own potential is the
    /// opposite of the given one, up to a constant. Its length is `points().padded_size()`.
    void oppose(std::span<float> values) const;

    /// Gives each listed row coordinates whose inner products approximate the kernel, after a shift
    /// that is the same for all rows. There is one coordinate for each landmark.
    void embed(Points table, std::span<Row const> rows, PaddedMatrix& out) const;

private:
    void factorise(Points landmarks);

    Matrix<float> positions_;
    PointBlock points_;
    Cholesky<float> factor_;
};

}  // namespace epitome::detail

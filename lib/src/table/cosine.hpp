/// The cosine metric. Between rows of length 1, the Euclidean distance grows with the angle alone.
#pragma once

#include "epitome/core/streaming.hpp"
#include "epitome/table/encoding.hpp"
#include "table/slice.hpp"

namespace epitome::detail {

/// Encodes standardised rows anew. All rows first go through `scale` and `measure`. After `finish`,
/// `scale` also centres the features and divides them by one common deviation, which changes no
/// ratio of distances.
class CosineEncoder {
public:
    explicit CosineEncoder(EncodedTable const& outline);

    /// Puts back the weighted values of a piece, whose points start at the row `at`, and scales
    /// each row to length 1, unless it is all zeros. A missing cell counts as the column's mean,
    /// and a level of text as 0 or 1.
    void scale(std::span<Slice const> piece, Matrix<float>& points, std::size_t at) const;
    void measure(Points points);
    /// Gives the outline's features their new means and deviations, and returns the deviation that
    /// each then has in the points. Collective.
    std::vector<double> finish(std::size_t rows, Team const& team, EncodedTable& outline);

private:
    std::vector<Feature> features_;
    std::vector<double> weights_;
    double unit_ = 0;  ///< Values are divided by this, so that a float can hold them.
    /// Each feature's sum, then each one's squares, then the rows with a length. Sums of whole
    /// numbers do not depend on the order of the rows.
    std::vector<std::int64_t> sums_;
    std::vector<double> means_;
    double deviation_ = 1;
};

}  // namespace epitome::detail

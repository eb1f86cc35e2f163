/// Where the sources lie among the targets, given some pairs: a Bayesian regression.
///
/// A target is its source, moved by an affine map and a smooth bend, with normal noise. The bend is
/// a sum of Gaussian bumps. The sizes of the noise and the bend are those of the greatest evidence
/// (MacKay, 1992), so nothing is set by hand. The affine map is expected near the identity or, at a
/// fixed price, near the similarity that fits best. A fit takes O(n r²) for r bumps, at most 60.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// Variances, in the units of `Side::positions`.
struct WarpScales {
    double noise = 0.05;
    double bend = 0.02;
};

struct WarpFit {
    /// Where the other sources' pairs put each source's target, and that guess's variance.
    Matrix<double> means;
    std::vector<double> variances;
    double log_density = 0;  ///< Of the goals, with the warp integrated out.
    WarpScales scales = {};  ///< Better ones than those given.
};

class Warp {
public:
    /// `sources` must outlive the warp.
    explicit Warp(MatrixView<double> sources);

    /// Source i goes to row i of `goals`, with a weight from 0, for no pair, to 1. The scales are
    /// first improved so many `rounds`.
    [[nodiscard]] WarpFit fit(MatrixView<double> goals, std::span<double const> weights,
                              WarpScales scales, int rounds) const;

private:
    MatrixView<double> sources_;
    Matrix<double> basis_;  ///< For each source: 1, its coordinates, and the bumps' heights.
};

}  // namespace epitome::detail

/// How much likelier two graphs are under a correspondence than if they were unrelated.
///
/// The log of that ratio is a sum over the positions (warp.hpp), the nodes' attributes
/// (agreement.hpp), the edges that are kept or broken with their attributes, and the prior odds of
/// each pair. Every rate and scale is estimated from the correspondence itself.
#pragma once

#include <optional>

#include "epitome/median/correspondence.hpp"
#include "graph/comparison.hpp"
#include "graph/warp.hpp"

namespace epitome::detail {

struct Assessment {
    double score = 0;  ///< The log of the ratio, in nats.
    /// For each source and target, the log odds that they are a pair, against both being unmatched,
    /// where the other sources keep their images.
    Matrix<double> gains = {};
    std::optional<WarpScales> scales = {};  ///< From which the next assessment starts.
};

class Likelihood {
public:
    /// `graphs` must outlive it.
    explicit Likelihood(Comparison const& graphs);

    /// Overwrites `assessment`, whose memory and scales it uses again. Time is linear in sources
    /// times targets, and in the products of the degrees of each pair.
    void assess(CorrespondenceView images, Assessment& assessment) const;

private:
    void add_positions(CorrespondenceView images, Assessment& assessment) const;
    void add_edges(CorrespondenceView images, Assessment& assessment) const;

    Comparison const& graphs_;
    std::optional<Warp> warp_;
};

/// The correspondence with the greatest sum of gains less `threshold`. It has no pair that gains
/// only so much.
[[nodiscard]] Correspondence best_pairs(MatrixView<double> gains, double threshold = 0);

}  // namespace epitome::detail

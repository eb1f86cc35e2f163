/// Divergences between the density p of a part and the density q of the rest of the table.
///
/// All densities come from one Gaussian kernel and one bandwidth. The integrals are means over the
/// table's rows, divided by the table's own density there. Both p and q also get the height of one
/// row's kernel as a floor, which keeps every figure finite and fades as the table grows.
#pragma once

#include "epitome/core/matrix.hpp"
#include "score/measures/queries.hpp"

namespace epitome::detail {

enum class Divergence {
    kl,              ///< ∫ p log(p/q)
    jensen_shannon,  ///< The mean KL divergence from p and from q to (p + q)/2.
    renyi,           ///< log ∫ p²/q, which is of order 2.
    bhattacharyya,   ///< −log ∫ √(p q)
    hmp,             ///< ∫ (p − q)²/(p q), over the volume of the table's support.
};

/// The bandwidth at which a row of a Gaussian table would have as many rows under its kernel as
/// with Scott's rule, N^(4/(d+4)), or else √N. With Scott's own bandwidth, a row of a wide table
/// sees only itself, and all splits look alike.
[[nodiscard]] double kernel_bandwidth(Points points);

/// One pass that serves all the divergences.
[[nodiscard]] QuerySums density_sums(Splits const& splits, MergedRows const& merged);

/// The worst part's divergence, in nats.
[[nodiscard]] Figures divergence(Splits const& splits, QuerySums const& sums, Divergence which);

}  // namespace epitome::detail

/// How probable each pair is, by the two graphs, in the neighbourhood of some correspondences.
///
/// From each start it climbs the likelihood: every source takes the image that suits the others'
/// images best, all at once by an assignment, until that gains nothing. At each summit a source's
/// images are weighed by the odds of exchanging them. The summits count by their likelihoods.
#pragma once

#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/median/correspondence.hpp"
#include "graph/comparison.hpp"

namespace epitome::detail {

/// One row a source, which sums to 1: a column for each target, and a last one for none. The
/// result depends neither on the order of the starts nor on repeated ones. The larger the graphs,
/// the fewer of the starts are climbed from, the likeliest first.
[[nodiscard]] Matrix<float> beliefs_near(Comparison const& graphs,
                                         std::vector<Correspondence> starts,
                                         Execution const& execution);

}  // namespace epitome::detail

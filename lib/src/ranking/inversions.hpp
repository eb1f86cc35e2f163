/// Kendall's distance between rankings, and its weighted mean, in O(N log N).
///
/// A permutation gives each item its position.
#pragma once

#include <vector>

#include "epitome/ranking/ranking.hpp"

namespace epitome::detail {

/// The number of pairs of items that two permutations put in different orders.
[[nodiscard]] Weight kendall_distance(CorrespondenceView a, CorrespondenceView b);

/// The permutation that is `steps` from a on a shortest way to b, which must be at least that far.
[[nodiscard]] Correspondence kendall_mean(CorrespondenceView a, CorrespondenceView b, Weight steps);

/// The distance from each input to a ranking of all items, as ranking_median.hpp defines it.
[[nodiscard]] std::vector<double> kendall_distances(RankingSet const& inputs,
                                                    Ranking const& candidate, Unranked unranked);

/// The SOD, from each input's distance. It is exact, as those are multiples of a half.
[[nodiscard]] double weighted_sum(RankingSet const& inputs, std::span<double const> distances);

}  // namespace epitome::detail

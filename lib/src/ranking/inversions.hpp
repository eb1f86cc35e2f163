/// Kendall's distance between rankings, and its weighted mean, in O(N log N).
///
/// A permutation gives each item its position.
#pragma once

#include <vector>

#include "epitome/jobs/numbered_problem.hpp"
#include "epitome/ranking/ranking.hpp"

namespace epitome::detail {

/// The number of pairs of items that two permutations put in different orders.
[[nodiscard]] Weight kendall_distance(CorrespondenceView a, CorrespondenceView b);

/// The permutation that is `steps` from a on a shortest way to b, which must be at least that far.
[[nodiscard]] Correspondence kendall_mean(CorrespondenceView a, CorrespondenceView b, Weight steps);

/// The distance from each input to a ranking of all items, as ranking_median.hpp defines it.
[[nodiscard]] std::vector<double> kendall_distances(RankingSet const& inputs,
                                                    Ranking const& candidate, Unranked unranked);

/// Kendall's tau-b between two lists of ranks, over the items for which neither has NaN. It is NaN
/// if either list ties all of those.
[[nodiscard]] double kendall_tau(std::span<double const> a, std::span<double const> b);

/// The same for the items' positions, and a reference whose targets rise with its ranks.
[[nodiscard]] double kendall_tau(CorrespondenceView positions, Reference const& truth);

/// The SOD, from each input's distance. It is exact, as those are multiples of a half.
[[nodiscard]] double weighted_sum(RankingSet const& inputs, std::span<double const> distances);

}  // namespace epitome::detail

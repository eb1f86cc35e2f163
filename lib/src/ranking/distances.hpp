/// The distances between rankings. Each is a few functions, and one line in the table of
/// ranking_median.cpp.
#pragma once

#include <span>
#include <vector>

#include "epitome/ranking/ranking_median.hpp"

namespace epitome::detail {

/// What a distance finds. The caller measures the rankings afresh, from the inputs.
struct FoundRanking {
    Ranking best_input;  ///< Completed.
    Ranking ranking;
    double gap = 0;  ///< No ranking's SOD is lower by more than this.
    std::vector<bool> certain = {};
    double seconds_to_best_input = 0;
};

/// The SOD, from each input's distance. It is exact, as those are multiples of a half.
[[nodiscard]] double weighted_sum(RankingSet const& inputs, std::span<double const> distances);

/// The distance from each input to a ranking of all items, in O(K log N) for an input of K.
[[nodiscard]] std::vector<double> kendall_distances(RankingSet const& inputs,
                                                    Ranking const& candidate, Unranked unranked);
[[nodiscard]] FoundRanking kendall_ranking(RankingSet const& inputs, RankingOptions const& options);

[[nodiscard]] std::vector<double> footrule_distances(RankingSet const& inputs,
                                                     Ranking const& candidate, Unranked unranked);
[[nodiscard]] FoundRanking footrule_ranking(RankingSet const& inputs,
                                            RankingOptions const& options);

}  // namespace epitome::detail

/// The median of rankings with ties and unranked items. It ranks every item.
///
/// Under `kendall`, each input charges a pair of items 1 if the median reverses it, a half if just
/// one of the two ties it, and nothing if the input is silent on it (Kemeny and Snell, 1962,
/// halved). The problem is NP-hard, so the solver has a budget. It returns the best ranking found
/// and a bound, which meet where it is proved optimal.
///
/// Under `footrule`, each input charges an item the difference between its position in the median
/// and its mid-rank, which is the mean of the positions that the item shares with those tied to it.
/// Under `Unranked::last` the unranked items share the last positions. Under `Unranked::ignore`
/// they cost nothing, and the ranked ones are spread evenly over all positions. One assignment
/// gives the exact median.
///
/// For complete rankings without ties the result is that of `median`. No result depends on the
/// order of the inputs, nor on the machine unless there is a time limit.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/median/median.hpp"
#include "epitome/ranking/ranking.hpp"

namespace epitome {

struct RankingOptions {
    std::string distance = "kendall";  ///< Or "footrule".
    std::string method = {};           ///< As for `median`.
    Unranked unranked = Unranked::last;
    /// Whether the median may tie items, under `kendall`. It then ties neighbours wherever that
    /// costs nothing.
    bool ties = false;
    /// Its seed and its time limit serve every method. A time limit replaces the fixed budget.
    EvolutionaryOptions evolutionary = {};
    Execution execution = {};
};

/// Its `set_median_sod` is that of the best input once it is a possible median: Borda's order puts
/// its unranked items last, and breaks its ties unless the median may have some.
using RankingResult = MedianResult;

/// `median` for rankings. Throws InputError where the options do not fit each other or the inputs.
[[nodiscard]] RankingResult ranking_median(RankingSet const& inputs,
                                           RankingOptions const& options = {});

/// The distance from each input to `candidate`, by the options' `distance` and `unranked`. Throws
/// InputError unless the candidate ranks every item.
[[nodiscard]] std::vector<double> ranking_distances(RankingSet const& inputs,
                                                    Ranking const& candidate,
                                                    RankingOptions const& options = {});

/// `RankingResult::margins` for any candidate that ranks every item.
[[nodiscard]] std::vector<Weight> ranking_margins(RankingSet const& inputs,
                                                  Ranking const& candidate,
                                                  Unranked unranked = Unranked::last);

}  // namespace epitome

/// The strong components of the majority graph, in quadratic time.
///
/// To list the components one after another gives each pair that lies across two of them its least
/// cost. So each can be solved alone (Young and Levenglick, 1978; Truchon, 1998).
#pragma once

#include <span>
#include <vector>

#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

enum class Agreeing {
    some_optimum,   ///< The finer components, which may also be cut where the votes are level.
    every_optimum,  ///< The coarser ones, whose order no optimum departs from.
};

/// Best first. Within each component, and between those that the votes leave free, the items keep
/// the order of `guide` as far as they can.
[[nodiscard]] std::vector<std::vector<Element>> strong_components(PairVotes const& votes,
                                                                  std::span<Place const> guide,
                                                                  Agreeing agreeing);

}  // namespace epitome::detail

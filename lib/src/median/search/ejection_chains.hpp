/// Local search by ejection chains, with an incremental SOD.
///
/// A source takes another's target, the ejected source takes a third's, and so on, until one takes
/// a free target or, among partial correspondences, stays unmatched. A chain grows only while the
/// gains so far outweigh the losses, as in Lin and Kernighan's search for tours. Its depth and
/// breadth are bounded, so a pass is linear in the candidates, and nothing is proved.
#pragma once

#include <memory>

#include "median/search/local_search.hpp"
#include "median/search/objective.hpp"
#include "median/search/pair_gains.hpp"

namespace epitome::detail {

/// `objective` must outlive the search.
[[nodiscard]] std::unique_ptr<LocalSearch> ejection_chains(Objective const& objective,
                                                           std::unique_ptr<PairGains> gains);

}  // namespace epitome::detail

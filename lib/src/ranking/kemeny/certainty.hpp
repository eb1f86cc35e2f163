/// Which items have the same position in every optimal order.
///
/// A walk over moves that cost nothing shows most of the others to be free. For each item that is
/// left, a complete search looks for an optimum that moves it.
#pragma once

#include <vector>

#include "epitome/core/random.hpp"
#include "ranking/kemeny/pair_votes.hpp"
#include "ranking/kemeny/work.hpp"

namespace epitome::detail {

/// Per item, whether that was proved before the work ran out. `optimum` must be optimal.
[[nodiscard]] std::vector<bool> certain_positions(PairVotes const& votes, WeakOrder const& optimum,
                                                  Random& random, Work& work);

}  // namespace epitome::detail

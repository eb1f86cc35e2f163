/// Local search for a cheap order. Its move takes one item to its best place: between two groups,
/// or into one if the votes have ties. Moves that cost nothing are taken at random, since few
/// voters leave wide plateaus.
#pragma once

#include <span>

#include "epitome/core/random.hpp"
#include "ranking/kemeny/pair_votes.hpp"
#include "ranking/kemeny/work.hpp"

namespace epitome::detail {

/// Moves each item once. Returns the change in cost, which is never positive.
Weight move_each_item(PairVotes const& votes, std::span<Place> order, Random& random, Work& work);

/// Moves items until a pass over all of them gains nothing. Returns the change in cost.
Weight descend(PairVotes const& votes, std::span<Place> order, Random& random, Work& work);

/// Iterated local search: it upsets short stretches of the order and keeps what is no worse after a
/// descent. It ends after `patience` rounds in a row without gain, or once it has gained `wanted`.
/// Returns the change in cost.
Weight search(PairVotes const& votes, WeakOrder& order, int patience, Weight wanted, Random& random,
              Work& work);

/// Keeps the sequence of the items, and ties neighbours in the cheapest way, by dynamic
/// programming. Of equally cheap ways it takes one with the fewest groups. It ties even if the
/// votes have no ties. Returns the change in cost.
Weight regroup(PairVotes const& votes, std::span<Place> order);

}  // namespace epitome::detail

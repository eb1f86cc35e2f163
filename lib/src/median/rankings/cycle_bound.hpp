/// A lower bound on Kendall's SOD: the minority on each pair, and what the majorities' cycles add.
///
/// Let s(a, b) be +1 if a ranking puts a before b, else −1. Its SOD is a constant less half the sum
/// of margin × s over the pairs, and around any three items the s sum to at most 1. So if each
/// directed triangle takes a load y ≥ 0 off its three margins, the sum is at most that of the loads
/// and of the sizes of what is left. Any loads give a true bound. Good ones come from coordinate
/// steps on the dual of the linear relaxation, drawn towards a good ranking; where that ranking
/// solves the relaxation, the bound ends by meeting its SOD.
#pragma once

#include "epitome/median/correspondence.hpp"
#include "median/rankings/preferences.hpp"
#include "median/search/budget.hpp"

namespace epitome::detail {

/// The margins must be tabled. Work and memory are capped, whatever the number of items.
[[nodiscard]] double cycle_bound(Preferences const& preferences, CorrespondenceView ranking,
                                 double ranking_sod, Budget& budget);

}  // namespace epitome::detail

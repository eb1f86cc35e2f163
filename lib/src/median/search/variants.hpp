/// The variants of the Evolutionary method. Each draws from `options.seed` alone, in the same way
/// on any number of threads, and neither ends above the set median.
#pragma once

#include "core/budget.hpp"
#include "epitome/median/evolutionary_options.hpp"
#include "median/search/objective.hpp"
#include "median/search/population.hpp"

namespace epitome::detail {

struct Evolved {
    Member best;
    double set_median_sod = 0;
};

/// Moreno-García, Serratosa and Cortés (2016). The population starts as the inputs, or as the best
/// 1,000 of more. Each iteration pairs near members, adds Ω weighted means of each pair and
/// discards as many members, those of the largest SOD.
[[nodiscard]] Evolved evolve_as_in_paper(Objective const& objective,
                                         EvolutionaryOptions const& options, Budget& budget);

/// A small population of different local optima. Each iteration pairs far members and descends
/// from their weighted means and from a mutant of every member. The best member then absorbs what
/// is better in each child.
[[nodiscard]] Evolved evolve_with_local_search(Objective const& objective,
                                               EvolutionaryOptions const& options, Budget& budget);

}  // namespace epitome::detail

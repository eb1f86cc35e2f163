/// What the jobs need of the registries of methods and distances, beyond median.hpp.
#pragma once

#include <cstddef>
#include <string_view>

#include "epitome/median/median.hpp"

namespace epitome {

/// Throws InputError where `median` would for any inputs of this shape. It does not look at the
/// attributes or the graphs.
void check_median_options(MedianOptions const& options, std::size_t sources, std::size_t targets,
                          bool all_permutations);

/// Whether an option is given that only the method evolutionary reads.
[[nodiscard]] bool asks_for_search(EvolutionaryOptions const& options);

/// `median` for rankings with ties or unranked items.
[[nodiscard]] MedianResult median_of_rankings(RankingSet const& inputs,
                                              MedianOptions const& options);

/// Whether the method minimisation takes this distance at this size.
[[nodiscard]] bool has_exact_method(std::string_view distance, std::size_t sources,
                                    std::size_t targets);

}  // namespace epitome

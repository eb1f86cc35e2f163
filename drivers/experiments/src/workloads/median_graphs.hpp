/// Graphs from users' generators, and the matchers that give a pair of graphs its inputs.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "epitome/match/match.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

/// From the arrays that `arrays_of_pair` in the Python package's _graphs.py makes of two graphs.
[[nodiscard]] AttributedGraphs graphs_from(std::span<Numbers const> arrays);

/// The output of each matcher of these names, built in or the user's.
[[nodiscard]] std::vector<MatcherOutput> outputs_of(std::span<std::string const> names,
                                                    AttributedGraphs const& graphs,
                                                    std::uint64_t seed, OwnFunctions const& own,
                                                    Execution const& execution);

}  // namespace epitome::experiments

/// Pairs of graphs as instances of the median workload: their bytes, and the matchers that give
/// their inputs.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "epitome/jobs/numbered_problem.hpp"
#include "epitome/match/match.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

/// Reads the source, the target and any reference that the key `pairs` names.
[[nodiscard]] DataSet load_graph_pair(Settings const& instance);

/// Its only input matches nothing, as the matchers have yet to run.
[[nodiscard]] NumberedProblem unpack_graph_pair(std::string_view bytes);

/// Empty if there are no graphs.
[[nodiscard]] std::string bytes_of_graphs(AttributedGraphs const* graphs);
[[nodiscard]] std::shared_ptr<AttributedGraphs const> graphs_in(std::string_view bytes);

/// From the arrays that `arrays_of_pair` in the Python package's _graphs.py makes of two graphs.
[[nodiscard]] AttributedGraphs graphs_from(std::span<Numbers const> arrays);

/// The output of each matcher of these names, built in or the user's.
[[nodiscard]] std::vector<MatcherOutput> outputs_of(std::span<std::string const> names,
                                                    AttributedGraphs const& graphs,
                                                    std::uint64_t seed, OwnFunctions const& own,
                                                    Execution const& execution);

}  // namespace epitome::experiments

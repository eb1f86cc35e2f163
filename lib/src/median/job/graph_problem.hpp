/// Named graphs as the distance `graph` and the matchers take them.
#pragma once

#include <string>
#include <vector>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// The graph with `attributed` and `nodes` set: the nodes of a list of edges are its ends, and
/// points without names are counted from `base`. Attributes called x, y and z become the positions.
/// Throws InputError if a name recurs, or if the graph is malformed or past a limit.
[[nodiscard]] NamedGraph completed(NamedGraph graph, int base);

/// The same for the graph on the inputs' `side`, "source" or "target". The nodes of a list of edges
/// are then the `elements`. Throws InputError if another graph lacks one of them.
[[nodiscard]] NamedGraph completed(NamedGraph graph, int base, ElementNames const& elements,
                                   std::string_view side);

/// The part of a completed graph that `elements` name, in their order. Each must be a node.
[[nodiscard]] AttributedGraph graph_on(NamedGraph const& graph, ElementNames const& elements);

/// A warning for what one graph has and the other lacks, as it will count for nothing.
[[nodiscard]] std::vector<Message> warnings_of_unshared(NamedGraph const& source,
                                                        NamedGraph const& target);

/// `number_elements` with `graphs` set. Every node that a graph declares is an element, even if no
/// input matches it.
[[nodiscard]] NumberedProblem number_on_graphs(NamedProblem problem);

}  // namespace epitome::detail

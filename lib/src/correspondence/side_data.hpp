/// Attributes, graphs and the reference, in the numbering of the inputs.
#pragma once

#include <string_view>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// The inputs with `targets` as their targets. If those lack one that an input uses, the InputError
/// blames the file `table`.
[[nodiscard]] CorrespondenceSet with_targets(NumberedProblem const& problem,
                                             ElementNames const& targets,
                                             std::string const& table = {});

/// Makes the table's rows the problem's targets.
void attach_attributes(NumberedProblem& problem, NamedAttributes const& table, bool allow_unknown);

/// Throws InputError unless the graph declares a node for each element of the inputs' `side`.
void check_are_nodes(ElementNames const& elements, NamedGraph const& graph, std::string_view side);

/// The edges between `elements`, which are the inputs' `side`: "source" or "target". No input has
/// an edge at any other node, so leaving those out changes no distance to an input.
[[nodiscard]] EdgeList number_graph(NamedGraph const& graph, ElementNames const& elements,
                                    std::string_view side, bool allow_unknown,
                                    std::vector<Message>& warnings);

/// `base` is that of the inputs' rows, if they have any.
[[nodiscard]] Reference number_reference(NamedInput reference, ElementNames const& sources,
                                         ElementNames const& targets, std::optional<int> base,
                                         std::vector<Message>& warnings);

}  // namespace epitome::detail

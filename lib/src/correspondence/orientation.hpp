/// Finds inputs that have source and target the other way round. They are named, never turned.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "correspondence/listed_inputs.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// Warns of each input whose sources the others have as targets and whose targets as sources, and
/// of each that shares no element with the others. Warns too of names that differ only in case.
void warn_of_misplaced_names(ListedInputs const& inputs, std::span<InputOrigin> origins,
                             std::vector<Message>& warnings, Execution const& execution);

/// Where both sides have the same names, only pairs can tell: a warning for each further input
/// that is mostly the inverse of `median`.
[[nodiscard]] std::vector<Message> warnings_of_inverses(NumberedProblem const& problem,
                                                        CorrespondenceView median);

}  // namespace epitome::detail

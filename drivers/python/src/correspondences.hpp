/// What the bindings of `median` and `consensus` share.
#pragma once

#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/named_problem.hpp"
#include "support.hpp"

namespace epitome::python {

/// From the plain lists and arrays that _correspondences.py prepares.
[[nodiscard]] NamedProblem problem_from(py::dict const& data);

/// A `range` where the names are consecutive numbers, so that millions of them cost nothing.
[[nodiscard]] py::object names_of(ElementNames const& names);

}  // namespace epitome::python

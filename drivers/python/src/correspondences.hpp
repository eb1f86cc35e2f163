/// What the bindings of `median` and `consensus` share.
#pragma once

#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/median_job.hpp"
#include "support.hpp"

namespace epitome::python {

/// From the plain lists and arrays that _correspondences.py prepares.
[[nodiscard]] NamedProblem problem_from(py::dict const& data);

[[nodiscard]] inline py::dict with_accuracy(py::dict figures,
                                            std::optional<Accuracy> const& scored) {
    for (auto const& [name, value] : figures_of(scored)) {
        figures[name] = value;
    }
    return figures;
}

/// What _median.py makes a `Median` of.
[[nodiscard]] py::dict answer_of(MedianReport const& report);

/// A `range` where the names are consecutive numbers, so that millions of them cost nothing.
[[nodiscard]] py::object names_of(ElementNames const& names);

}  // namespace epitome::python

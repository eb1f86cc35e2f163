/// What the bindings of `median` and `consensus` share.
#pragma once

#include <array>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/median_job.hpp"
#include "support.hpp"

namespace epitome::python {

/// The texts of columns of Python's objects, most of which lend their own. A missing cell is empty.
class TextColumns {
public:
    /// Each column is a list.
    explicit TextColumns(py::list const& columns);

    [[nodiscard]] std::span<std::vector<std::string_view> const> texts() const { return texts_; }

private:
    std::string_view text_in(py::handle cell);

    py::object spell_ = py::module_::import("epitome._pair_frames").attr("text_of");
    py::list owners_;
    std::deque<std::array<char, 24>> digits_;
    std::vector<std::vector<std::string_view>> texts_;
};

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

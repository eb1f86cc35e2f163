/// The inputs' pairs, with numbers for names. Rows must have had their base settled.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/named_problem.hpp"

namespace epitome::detail {

/// Every pair of one correspondence, in the order given.
struct NumberedPairs {
    std::vector<Element> sources;
    std::vector<Element> targets;
    std::vector<double> confidences = {};  ///< Empty if all are 1.

    [[nodiscard]] std::size_t size() const { return sources.size(); }
    [[nodiscard]] std::vector<Element> const& ends(std::size_t side) const {
        return side == 0 ? sources : targets;
    }
};

struct ListedInputs {
    std::vector<NumberedPairs> lists;  ///< One for each list and each row among the inputs.
    ElementNames sources;
    ElementNames targets;
};

/// The two sides are numbered apart, and so at the same time.
[[nodiscard]] ListedInputs list_by_name(std::vector<NamedInput> inputs, Execution const& execution);

}  // namespace epitome::detail

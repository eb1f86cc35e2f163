/// `number_elements` for the median's job, whose inputs may stay lists of pairs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// Only a problem without attributes or graphs `takes_lists`, and gets them if they are sparse.
[[nodiscard]] NumberedProblem number_in_layout(NamedProblem problem, bool takes_lists,
                                               Execution const& execution);

/// Calls `visit(source, target)` for each pair of input `k`, in either layout.
template <class Visit>
void for_each_pair_of(NumberedProblem const& problem, std::size_t k, Visit visit) {
    if (!problem.lists.empty()) {
        for (auto const& [source, target] : problem.lists[k]) {
            visit(source, target);
        }
        return;
    }
    auto const images = problem.inputs[k];
    // The matched sources are picked out without a branch, as they may lie anywhere.
    std::array<Element, 256> matched;
    for (std::size_t source = 0; source < images.size();) {
        std::size_t count = 0;
        for (auto const last = std::min(source + matched.size(), images.size()); source < last;
             ++source) {
            matched[count] = static_cast<Element>(source);
            count += images[source] != unmatched ? 1 : 0;
        }
        for (Element const each : std::span(matched).first(count)) {
            visit(each, images[each]);
        }
    }
}

}  // namespace epitome::detail

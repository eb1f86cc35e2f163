/// What the designs of trials and experiments add around any method that honours constraints:
/// shares that count groups, rows that are kept apart, and extensions by lot.
#pragma once

#include "split/constraints/problem.hpp"

namespace epitome::detail {

struct DesignMethod {
    ConstrainedMethod run = nullptr;
    /// Whether it searches for the most even split. The steps around it then do so too.
    bool balances = false;
    /// Whether it promises every row the same chances.
    bool draws_lots = false;
};

/// Throws InputError for options of a design that do not go together.
void check_design_options(SplitOptions const& options);

[[nodiscard]] Split split_by_design(DesignMethod const& method, SplitTask const& task,
                                    SplitOptions const& options);

}  // namespace epitome::detail

/// A large square assignment, solved on a few candidates in each row.
///
/// Where many rows vie for the same columns, the problem of every fourth row and column gives the
/// first duals. Each row then gets a few candidates among its cheapest columns, and the assignment
/// is solved on those alone. A pass over the costs frees the rows that have a cheaper column
/// elsewhere, gives them more candidates, and the solving goes on from there. This ends at the
/// optimum when no row is freed, or else when the passes stop paying.
#pragma once

#include <optional>

#include "assignment/cost_rows.hpp"

namespace epitome::detail {

/// The dense solver is as quick on fewer rows.
inline constexpr std::size_t fewest_rows_for_candidates = 512;

/// The `guesses` are the first candidates. Returns nothing if
/// the optimum was not reached.
[[nodiscard]] std::optional<Assignment> solve_on_candidates(CostRows& costs, Guesses guesses,
                                                            Execution const& execution);

}  // namespace epitome::detail

/// Placing units of several rows, for which exact quotas are a bin-packing problem.
///
/// The miss is measured as chi-square does, by the squared errors of the counts over their strata's
/// sizes, with the parts' totals as a further term.
#pragma once

#include <cstddef>
#include <span>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// What an error of one row in a stratum costs, beside one in a part's total.
[[nodiscard]] inline double stratum_weight(Problem const& problem, Stratum stratum) {
    Strata const& strata = problem.strata();
    return static_cast<double>(problem.task().points.rows()) /
           static_cast<double>(strata.count() * strata.size(stratum));
}

/// The product of two units' counts under these weights. Errors add up as vectors do under it.
[[nodiscard]] double overlap(Problem const& problem, Unit a, Unit b);

/// Labels the free units, large ones first, each with the part that is furthest behind.
void pack_units(Problem const& problem, std::span<Unit const> order, Labels& labels);

/// Moves and swaps free units while that lowers the miss, with bounded work. Leaves no part empty.
void fit_to_quotas(Problem const& problem, Labels& labels);

/// The same for labels that were `fitted` and have since been balanced: it disturbs large units
/// only to mend a large miss. If they stay far worse than `fitted`, it goes back to those.
void refit_gently(Problem const& problem, Labels const& fitted, Labels& labels);

}  // namespace epitome::detail

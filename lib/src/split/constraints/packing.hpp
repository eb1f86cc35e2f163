/// Placing units of several rows, for which exact quotas are a bin-packing problem.
///
/// The objective is the count error. As in a chi-square statistic, it adds up the squared error of
/// each stratum's row count in each part, divided by the stratum's size. The squared errors of the
/// parts' sizes are a further term.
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

/// The inner product of two units' row counts, under which the count error is a squared length.
[[nodiscard]] double overlap(Problem const& problem, Unit a, Unit b);

/// Labels the free units, large ones first, each with the part that is furthest behind.
void pack_units(Problem const& problem, std::span<Unit const> order, Labels& labels);

/// Moves and swaps free units while that lowers the count error, with bounded work. Leaves no part
/// empty.
void fit_to_quotas(Problem const& problem, Labels& labels);

/// The same for labels that were `fitted` and have since been balanced: it disturbs large units
/// only to mend a large count error. If they stay far worse than `fitted`, it goes back to those.
void refit_gently(Problem const& problem, Labels const& fitted, Labels& labels);

/// For labels that were drawn by lot. If they miss the sizes or the strata, it moves a few units,
/// the smallest that serve.
void meet_missed_quotas(Problem const& problem, Labels& labels);

/// Moves and swaps free units until each part has a row of each stratum, as far as the strata have
/// rows and units enough. This counts for more than the sizes. The functions above end with it.
void give_each_part_each_stratum(Problem const& problem, Labels& labels);

}  // namespace epitome::detail

/// Splits that minimise the worst part's energy distance to the whole, in linear time.
///
/// The table is cut into blocks of near rows. In each block the rows are dealt as HMP does, and
/// then swapped by simulated annealing, so as also to offset what earlier blocks left unbalanced.
/// Memory is 12 bytes a row and the distances of a few blocks. The labels depend on the seed and
/// the rows' contents, and not on the rows' order, the threads or the vector target.
#pragma once

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// How a method that builds on `refined` may change its search.
struct RefinedTuning {
    double work = 1;  ///< The share of the usual search to make.
    /// Whether the worst part counts. Otherwise the parts' mean energy does.
    bool favours_worst_part = true;
};

[[nodiscard]] Labels refined_labels(Problem const& problem, RefinedTuning const& tuning = {});

}  // namespace epitome::detail

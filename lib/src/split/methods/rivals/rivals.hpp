/// The methods against which Aupetit (2009) sets HMP. The paper names them; the details are ours.
///
/// Each follows the task's seed, and expects a task within its limits.
#pragma once

#include "split/constraints/method.hpp"
#include "split/methods/rivals/method_limits.hpp"

namespace epitome::detail {

/// K-means with √N clusters, 256 at most, then a random draw within each. Linear time.
[[nodiscard]] Labels kmeans_strata_split(SplitTask const& task);

/// K-means with a prototype for each row of the smaller part, so K = N/2 for halves. In turn, each
/// prototype sends its nearest free row to that part. Quadratic time.
[[nodiscard]] Labels kmeans_pairs_split(SplitTask const& task);
inline constexpr MethodLimits kmeans_pairs_limits{.max_rows = 20'000, .max_parts = 2};

/// Of 10·effort random splits, the one with the least `kl`.
[[nodiscard]] Labels accept_reject_split(SplitTask const& task);
inline constexpr MethodLimits accept_reject_limits{.max_rows = 250'000, .max_parts = 100};

/// From a random split, tries 10·effort random swaps a row, and keeps those that lower
/// `hausdorff`. Quadratic time and memory.
[[nodiscard]] Labels local_search_split(SplitTask const& task);
inline constexpr MethodLimits local_search_limits{.max_rows = 5000};

/// Pairs the rows at the least total distance, and splits each pair by a coin (Greevy, Lu, Silber
/// and Rosenbaum, 2004). Quadratic memory, and cubic time at worst.
[[nodiscard]] Labels matching_split(SplitTask const& task);
inline constexpr MethodLimits matching_limits{
    .max_rows = 2000, .max_parts = 2, .equal_parts = true};

}  // namespace epitome::detail

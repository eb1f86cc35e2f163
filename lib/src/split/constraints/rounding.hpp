/// Controlled rounding: how many rows of each stratum each part gets.
///
/// Every count is the stratum's share rounded up or down, and the counts add up to the strata's and
/// the parts' sizes. Such a table always exists for the shares that the sizes imply (Cox and Ernst,
/// 1982), and a least-cost flow finds it. Where it can, it also rounds the shares as the user gave
/// them. Fixed rows may rule both out; then it comes as near as it can.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "split/constraints/strata.hpp"

namespace epitome::detail {

/// Rows by stratum and part.
using Counts = Matrix<std::size_t>;

/// Each part's rows in all strata.
[[nodiscard]] std::vector<std::size_t> part_totals(Counts const& counts);

/// The counts that are a stratum's share of a part rounded up or down, by either reading of it.
struct Band {
    std::size_t least = 0;
    std::size_t most = 0;
};

/// `share` is the part's as the user gave it and `actual_share` its size, both as fractions.
[[nodiscard]] Band band_of(std::size_t stratum_size, double share, double actual_share);

/// The rows to add to `fixed`, none of whose columns may add up to more than its part's size.
/// `shares` add up to 1.
[[nodiscard]] Counts round_strata(Strata const& strata, Counts const& fixed,
                                  std::span<std::size_t const> sizes,
                                  std::span<double const> shares);

}  // namespace epitome::detail

/// Unbiased controlled rounding: a random table of how many rows of each stratum each part gets.
///
/// A stratum of s rows owes s n / N rows to a part of n rows. Each such count is rounded up or down
/// so that its expectation is exact and the strata and the parts keep their sizes (Cox, 1987).
#pragma once

#include <span>

#include "epitome/core/random.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// A table with these margins, which have one sum. Lines that follow each other in `order` are
/// rounded against each other first.
[[nodiscard]] Counts round_at_random(std::span<std::size_t const> line_rows,
                                     std::span<std::size_t const> part_rows,
                                     std::span<std::size_t const> order, Random& random);

/// For units that are rows. Strata whose rows lie close together in `order` are rounded against
/// each other first, which spreads the rounding errors evenly along it. If any rows are fixed, the
/// result is `problem.quotas()`.
[[nodiscard]] Counts draw_quotas(Problem const& problem, std::span<Row const> order,
                                 Random& random);

}  // namespace epitome::detail

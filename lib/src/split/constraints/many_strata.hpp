/// Dealing along an order where each stratum owes a part only a few rows.
///
/// `Problem::deal` deals each stratum by itself. A stratum that owes a part one row gives its
/// middle one, so hundreds of such strata would fill the part from the middle of the order.
#pragma once

#include <span>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// Whether the strata are too many, beside the smallest part, to be dealt one by one.
[[nodiscard]] bool has_many_strata(Problem const& problem);

/// As `problem.deal(order)`, but many strata are dealt together, so that each part is spread evenly
/// along the whole order. The result does not depend on the seed where the units are rows.
[[nodiscard]] Labels deal_along(Problem const& problem, std::span<Unit const> order);

}  // namespace epitome::detail

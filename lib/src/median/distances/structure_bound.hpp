/// How much any correspondence can gain under `structure`, by a Lagrangian relaxation.
///
/// Targets get prices and may then be taken more than once. Each source chooses alone, counting on
/// half the gain of every majority's edge that its choice would serve. Where two neighbours'
/// choices preserve an edge that most inputs do not, either that loss is paid or one of them must
/// fall back on its second choice, and the bound takes the smaller. Prices follow the subgradient.
#pragma once

#include <cstddef>

#include "core/budget.hpp"
#include "median/distances/structure_gains.hpp"

namespace epitome::detail {

/// `reached` is the greatest gain known, which sets the step.
[[nodiscard]] double structure_gain_bound(StructureGains const& gains, std::size_t targets,
                                          double reached, Budget& budget);

}  // namespace epitome::detail

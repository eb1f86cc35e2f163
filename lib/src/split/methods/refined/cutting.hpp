/// Cuts a table into blocks of near units.
///
/// Each cut is a plane between two means of a sample. Of several planes and all their offsets it
/// takes the one that parts the fewest near neighbours, so it follows gaps and keeps outlying
/// clusters whole. Neither side gets much under a sixth of the units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "split/constraints/units.hpp"

namespace epitome::detail {

/// Rearranges the shuffled `order` into blocks of at most `limit` units, and returns them as spans
/// of it. Blocks that follow each other lie near each other. The first cut keeps only one thread
/// busy, so `meanwhile` runs beside it, with the execution that it may report to.
[[nodiscard]] std::vector<std::span<Unit>> cut_into_blocks(
    Units const& units, std::span<Unit> order, std::size_t limit, std::uint64_t seed,
    Execution const& execution, std::function<void(Execution const&)> const& meanwhile);

/// At most `count` of `units`, at even steps.
[[nodiscard]] std::vector<Unit> thin_out(std::span<Unit const> units, std::size_t count);

/// Sorts `order` by stratum, and cuts it into equal blocks of at most `limit` rows.
[[nodiscard]] std::vector<std::span<Unit>> cut_by_strata(Strata const& strata, std::span<Row> order,
                                                         std::size_t limit);

}  // namespace epitome::detail

/// Dealing rows to parts so that every stretch of an order holds the parts in proportion.
#pragma once

#include <cstddef>
#include <span>

#include "epitome/split/labels.hpp"

namespace epitome::detail {

struct Quota {
    Part part = 0;
    std::size_t rows = 0;
};

/// A sequence that holds each part as often as its quota says. Each place goes to the part
/// furthest behind its share; ties go to the larger quota, then to the one listed first.
[[nodiscard]] Labels spread_evenly(std::span<Quota const> quotas);

/// The same for parts 0, 1, ... of these sizes.
[[nodiscard]] Labels spread_evenly(std::span<std::size_t const> sizes);

}  // namespace epitome::detail

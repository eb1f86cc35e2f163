#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "epitome/core/error.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// Throws InputError unless rows can be numbered, and squared distances held, in 32 bits.
inline void check_points(Points points) {
    if (points.rows() > std::numeric_limits<std::int32_t>::max()) {
        throw InputError("a table may have at most 2147483647 rows");
    }
    constexpr float max_value = 1e15F;
    if (!std::ranges::all_of(points.values(), [](float x) { return std::abs(x) <= max_value; })) {
        throw InputError("the table's values must be finite and at most 1e15 in size");
    }
}

}  // namespace epitome::detail

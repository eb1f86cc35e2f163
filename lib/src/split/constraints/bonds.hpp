/// Which rows the groups bind together, where fixed rows may have divided some.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/split/split.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

struct Bonds {
    std::vector<Row> leaders;   ///< Per row, one row of its set: the same for the whole set.
    std::size_t torn_sets = 0;  ///< Sets cut up because their fixed rows lie in several parts.
};

/// The options have groups.
[[nodiscard]] Bonds bind_rows(SplitOptions const& options);

}  // namespace epitome::detail

/// Brings each encoded row to its region, and each region to its rank.
#pragma once

#include <cstddef>

#include "split/pieces/bins.hpp"
#include "split/pieces/piece_encoder.hpp"

namespace epitome::detail {

struct SortedRows {
    Bins regions;  ///< Region r is with rank r modulo the ranks.
    Counts sizes;  ///< Of each region's parts.
    GroupSizes groups;
    Matrix<float> sample;  ///< Some rows from all over the table.
};

/// Holds about `budget` bytes of rows in memory. Collective. Throws NeedsWholeTable if the table
/// has no regions.
[[nodiscard]] SortedRows sort_into_regions(PieceEncoder const& encoder, std::size_t rows,
                                           SplitOptions const& options, std::size_t budget,
                                           Streaming const& streaming);

}  // namespace epitome::detail

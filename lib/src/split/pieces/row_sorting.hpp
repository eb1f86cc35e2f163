/// Brings each row to its region, and each region to its rank.
#pragma once

#include <mutex>

#include "sharing/bins.hpp"
#include "split/constraints/rounding.hpp"
#include "split/pieces/route.hpp"

namespace epitome::detail {

/// Region r is with rank r modulo the ranks.
class SortedRows {
public:
    /// Holds about `budget` bytes of rows that are not in memory already. Collective. Refers to the
    /// rows.
    SortedRows(EncodedRows& rows, SplitOptions const& options, RoutePlan const& route,
               std::size_t budget);

    /// What each region owes to each part: rows, or groups if the shares count those.
    [[nodiscard]] Counts const& sizes() const { return sizes_; }
    /// Gives up a region's rows. Several threads may call it.
    [[nodiscard]] RowBatch take(std::size_t region);

private:
    EncodedRows const& rows_;
    Counts sizes_;
    std::vector<std::vector<Row>> members_;  ///< If the rows are in memory.
    std::optional<Bins> records_;            ///< Otherwise.
    std::mutex records_in_use_;
};

}  // namespace epitome::detail

/// Which pairs of an optimal matching are in every optimum.
///
/// Given optimal duals, the optima are the matchings of tight pairs that cover every line which
/// must be covered. Two of them differ by alternating cycles and paths. In this graph a row points
/// to the holder of each column that it could take instead, and one extra node, the outside, closes
/// the paths into cycles. So a pair is certain unless its row lies on a cycle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/large_vector.hpp"

namespace epitome::detail {

class ExchangeGraph {
public:
    /// A negative entry of `column_of_row`, which must outlive the graph, is a row with no column.
    ExchangeGraph(std::span<std::int32_t const> column_of_row, std::size_t columns);

    /// Makes room for so many tight pairs.
    void reserve(std::size_t pairs) { heads_.reserve(pairs + 2 * column_of_row_.size()); }

    /// Describes the next row: the columns tight with it, whether an optimum may leave it without a
    /// column, and whether one may leave its present column without a row.
    void add_row(std::span<std::int32_t const> tight_columns, bool row_optional,
                 bool column_optional);

    /// Per row, once all are added. Time is linear in the graph.
    [[nodiscard]] std::vector<bool> certain_rows() &&;

private:
    [[nodiscard]] std::int32_t outside() const {
        return static_cast<std::int32_t>(column_of_row_.size());
    }

    std::span<std::int32_t const> column_of_row_;
    LargeVector<std::int32_t> holder_;  ///< Per column, and for one more that nobody holds.
    LargeVector<std::size_t> starts_ = {0};
    LargeVector<std::int32_t> heads_;  ///< Columns at first, to look up their holders in bulk.
    std::vector<std::int32_t> path_starts_;  ///< The rows that the outside points to.
};

}  // namespace epitome::detail

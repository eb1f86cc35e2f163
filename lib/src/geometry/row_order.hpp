/// An order of the rows that their contents alone decide.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// Equal for equal rows, and unrelated from one seed to another.
[[nodiscard]] std::uint64_t hash_row(std::span<float const> row, std::uint64_t seed);

enum class CopyOrder { by_number, shuffled };

/// The rows sorted by hash: a shuffle that does not depend on the table's own order, and in which
/// equal rows stand together. Needs 8 bytes a row.
[[nodiscard]] std::vector<Row> content_order(Points points, std::uint64_t seed,
                                             Execution const& execution,
                                             CopyOrder copies = CopyOrder::by_number);

/// Calls `visit` with each run of equal rows in a `content_order`, as a span of it.
template <class Order, class Visit>
void for_each_run_of_copies(Points points, Order& order, Visit visit) {
    for (auto first = order.begin(); first != order.end();) {
        auto const last = std::find_if(first + 1, order.end(), [&](Row row) {
            return !std::ranges::equal(points.row(row), points.row(*first));
        });
        visit(std::span(first, last));
        first = last;
    }
}

}  // namespace epitome::detail

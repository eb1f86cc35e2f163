#include "assignment/exchange_graph.hpp"

#include <algorithm>
#include <ranges>

#include "core/strong_components.hpp"

namespace epitome::detail {

ExchangeGraph::ExchangeGraph(std::span<std::int32_t const> column_of_row, std::size_t columns)
    : column_of_row_(column_of_row), holder_(columns + 1, outside()) {
    starts_.reserve(column_of_row.size() + 2);
    for (std::int32_t row = 0; row < outside(); ++row) {
        if (column_of_row[row] >= 0) {
            holder_[column_of_row[row]] = row;
        }
    }
}

void ExchangeGraph::add_row(std::span<std::int32_t const> tight_columns, bool row_optional,
                            bool column_optional) {
    auto const row = static_cast<std::int32_t>(starts_.size() - 1);
    for (std::int32_t const column : tight_columns) {
        if (column != column_of_row_[row]) {
            heads_.push_back(column);
        }
    }
    if (row_optional) {
        heads_.push_back(static_cast<std::int32_t>(holder_.size() - 1));
    }
    if (column_optional || column_of_row_[row] < 0) {
        path_starts_.push_back(row);
    }
    starts_.push_back(heads_.size());
}

std::vector<bool> ExchangeGraph::certain_rows() && {
    for (std::int32_t& head : heads_) {
        head = holder_[head];
    }
    heads_.insert(heads_.end(), path_starts_.begin(), path_starts_.end());
    starts_.push_back(heads_.size());
    std::vector<bool> certain(column_of_row_.size());
    for (std::size_t row = 0; row < certain.size(); ++row) {
        certain[row] = column_of_row_[row] >= 0;
    }
    auto const has_arcs = [&](std::int32_t node) { return starts_[node] < starts_[node + 1]; };
    auto const heads_of = [&](std::int32_t node) {
        auto const heads =
            std::span(heads_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
        std::ranges::for_each(heads,
                              [&](std::int32_t head) { __builtin_prefetch(&starts_[head]); });
        return heads;
    };
    // The graph has no loops, so the nodes on cycles are those of the larger components.
    for_each_strong_component(
        starts_.size() - 1, std::views::iota(0, outside()) | std::views::filter(has_arcs), heads_of,
        [](auto, auto) { return true; },
        [&](std::span<std::int32_t const> nodes) {
            for (std::int32_t const node : nodes) {
                if (nodes.size() > 1 && node != outside()) {
                    certain[node] = false;
                }
            }
        });
    return certain;
}

}  // namespace epitome::detail

#include "assignment/exchange_graph.hpp"

#include <algorithm>
#include <limits>

namespace epitome::detail {
namespace {

/// Whether each node of a graph without loops lies on a cycle, by Tarjan's strong components.
std::vector<bool> nodes_on_cycles(std::span<std::size_t const> starts,
                                  std::span<std::int32_t const> heads) {
    constexpr std::uint32_t unseen = 0;
    constexpr std::uint32_t closed = std::numeric_limits<std::uint32_t>::max();
    struct Visit {
        std::int32_t node;
        std::uint32_t lowest;  ///< The least rank that the node is known to reach.
        std::size_t next_arc;
    };
    std::size_t const nodes = starts.size() - 1;
    std::vector<bool> on_cycle(nodes);
    LargeVector<std::uint32_t> rank(nodes, unseen);  // The place in `open`, from 1.
    LargeVector<std::int32_t> open;
    LargeVector<Visit> path;
    open.reserve(nodes);
    path.reserve(nodes);
    auto const enter = [&](std::int32_t node) {
        open.push_back(node);
        rank[node] = static_cast<std::uint32_t>(open.size());
        path.push_back({node, rank[node], starts[node]});
        for (std::size_t arc = starts[node]; arc < starts[node + 1]; ++arc) {
            __builtin_prefetch(&rank[heads[arc]]);
            __builtin_prefetch(&starts[heads[arc]]);
        }
    };
    auto const leave = [&] {
        Visit const visit = path.back();
        path.pop_back();
        if (visit.lowest < rank[visit.node]) {
            path.back().lowest = std::min(path.back().lowest, visit.lowest);
            return;
        }
        auto const component = std::span(open).subspan(visit.lowest - 1);
        for (std::int32_t const node : component) {
            on_cycle[node] = component.size() > 1;
            rank[node] = closed;
        }
        open.resize(visit.lowest - 1);
    };
    for (std::size_t root = 0; root < nodes; ++root) {
        if (rank[root] == unseen && starts[root] < starts[root + 1]) {
            enter(static_cast<std::int32_t>(root));
        }
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.next_arc == starts[visit.node + 1]) {
                leave();
            } else if (std::int32_t const head = heads[visit.next_arc++]; rank[head] == unseen) {
                enter(head);
            } else {
                visit.lowest = std::min(visit.lowest, rank[head]);
            }
        }
    }
    return on_cycle;
}

}  // namespace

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
    std::vector<bool> const on_cycle = nodes_on_cycles(starts_, heads_);
    std::vector<bool> certain(column_of_row_.size());
    for (std::size_t row = 0; row < certain.size(); ++row) {
        certain[row] = column_of_row_[row] >= 0 && !on_cycle[row];
    }
    return certain;
}

}  // namespace epitome::detail

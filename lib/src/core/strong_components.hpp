/// The strong components of a directed graph, by Tarjan's method without recursion.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include "core/large_vector.hpp"

namespace epitome::detail {

/// Calls `close` with the nodes of each component that one of `roots` reaches, after all those that
/// it has arcs to. `heads_of(node)` is a span of the nodes that its arcs may lead to, and
/// `has_arc(node, head)` is asked only where the answer matters.
void for_each_strong_component(std::size_t nodes, auto roots, auto const& heads_of,
                               auto const& has_arc, auto const& close) {
    constexpr std::uint32_t unseen = 0;
    constexpr std::uint32_t closed = std::numeric_limits<std::uint32_t>::max();
    struct Visit {
        std::int32_t node;
        std::uint32_t lowest;  ///< The least rank that the node is known to reach.
        std::span<std::int32_t const> heads_left;
    };
    LargeVector<std::uint32_t> rank(nodes, unseen);  // The place in `open`, from 1.
    LargeVector<std::int32_t> open;
    LargeVector<Visit> path;
    open.reserve(nodes);
    path.reserve(nodes);

    auto const enter = [&](std::int32_t node) {
        open.push_back(node);
        rank[node] = static_cast<std::uint32_t>(open.size());
        path.push_back({node, rank[node], heads_of(node)});
        for (std::int32_t const head : path.back().heads_left) {
            __builtin_prefetch(&rank[head]);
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
        std::ranges::for_each(component, [&](std::int32_t node) { rank[node] = closed; });
        close(component);
        open.resize(visit.lowest - 1);
    };
    for (std::int32_t const root : roots) {
        if (rank[root] == unseen) {
            enter(root);
        }
        while (!path.empty()) {
            auto& [node, lowest, heads_left] = path.back();
            if (heads_left.empty()) {
                leave();
                continue;
            }
            std::int32_t const head = heads_left.front();
            heads_left = heads_left.subspan(1);
            if (rank[head] < lowest && has_arc(node, head)) {
                if (rank[head] == unseen) {
                    enter(head);
                } else {
                    lowest = rank[head];
                }
            }
        }
    }
}

}  // namespace epitome::detail

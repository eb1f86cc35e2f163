#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "epitome/core/streaming.hpp"
#include "sharing/packing.hpp"

namespace epitome::detail {

/// Leaves on every rank what `merge(into, other)` makes of all the ranks' values. They go up a
/// binomial tree and down again, so a rank never holds more than two.
template <class T, class Merge>
void combine(Team const& team, T& value, Merge const& merge) {
    auto const pass = [&](bool sends, bool receives, std::size_t partner, T& received) {
        std::vector<std::string> letters(team.size);
        if (sends) {
            pack(value, letters[partner]);
        }
        letters = team.exchange(std::move(letters));
        if (receives) {
            std::string_view bytes = letters[partner];
            unpack(bytes, received);
        }
    };
    auto const is_child = [&](std::size_t step) { return team.rank % (2 * step) == step; };
    auto const is_parent = [&](std::size_t step) {
        return team.rank % (2 * step) == 0 && team.rank + step < team.size;
    };
    for (std::size_t step = 1; step < team.size; step *= 2) {
        T other{};
        pass(is_child(step), is_parent(step), team.rank ^ step, other);
        if (is_parent(step)) {
            merge(value, other);
        }
    }
    for (auto step = std::bit_floor(team.size - 1); step > 0; step /= 2) {
        pass(is_parent(step), is_child(step), team.rank ^ step, value);
    }
}

template <class T>
void combine(Team const& team, T& value) {
    combine(team, value, [](T& into, T const& other) { into.merge(other); });
}

/// Joins the ranks' lists, in the ranks' order.
template <class T>
void join_lists(Team const& team, std::vector<T>& list) {
    combine(team, list, [](std::vector<T>& into, std::vector<T> const& other) {
        into.insert(into.end(), other.begin(), other.end());
    });
}

/// Adds up lists of one length, entry by entry.
template <class T>
void add_up(Team const& team, std::vector<T>& counts) {
    combine(team, counts, [](std::vector<T>& into, std::vector<T> const& other) {
        std::ranges::transform(into, other, into.begin(), std::plus());
    });
}

}  // namespace epitome::detail

/// Slots: equal shares of a table, which a lottery gives to the parts.
///
/// If a part gets a of K slots by a uniform shuffle, every row in any slot is in that part with
/// chance a/K. That holds however the slots were filled, so a search may make them as even as it
/// can.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// How many slots each part gets.
using SlotCounts = std::vector<std::size_t>;

/// The slots that are expected to give the most even parts of these sizes, if the rows that do not
/// fit into them are drawn in runs. A very small part may get none.
[[nodiscard]] SlotCounts choose_slots(std::span<std::size_t const> sizes);

/// Each slot's part.
[[nodiscard]] Labels draw_slots(SlotCounts const& counts, Random& random);

/// Renames the parts by lot among those of equal share. Where the units are rows, sizes are exact,
/// so the parts must be of equal size.
void exchange_equal_parts(Problem const& problem, Random& random, Labels& labels);

/// The labels of the rows in `count` slots, by a method, under the constraints of `options`.
template <class Method>
[[nodiscard]] Labels fill_slots(SplitTask task, SplitOptions options, std::size_t count,
                                Method const& method) {
    options.shares.assign(count, 1);
    options.execution = task.execution;
    auto const sizes = part_sizes(task.points.rows(), options.shares);
    task.sizes = sizes;
    Problem const problem(task, options);
    return problem.units().labels_of_rows(method(problem));
}

}  // namespace epitome::detail

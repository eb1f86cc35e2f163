/// Kemeny's median from the votes on pairs.
///
/// It splits the items into strong components, and takes each only as far as it must:
///  1. dynamic programming over the subsets, if the component is small and has no ties;
///  2. local search, and the bound from cycles, whose relaxed orders give the search new starts;
///  3. branch and cut, where a gap is left.
/// Each stage has a fixed allowance of work. Under a time limit, they go on until that instead.
///
/// Of several optima of up to 20 items without ties, it returns the one whose last item has the
/// highest number, and so on upwards. With more items it returns the start if that is optimal.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "epitome/core/execution.hpp"
#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

struct KemenyOptions {
    std::uint64_t seed = 0;
    std::optional<double> time_limit = {};  ///< In seconds.
    Execution execution = {};               ///< For progress; the solver uses one thread.
};

struct KemenyOrder {
    WeakOrder order;
    Weight gap = 0;  ///< No order is cheaper by more half votes than this.
    /// Per item, whether its position is proved to be the same in every optimum.
    std::vector<bool> certain = {};
};

/// `start` is an order of all items, with ties only if the votes have some.
[[nodiscard]] KemenyOrder kemeny_order(PairVotes const& votes, WeakOrder const& start,
                                       KemenyOptions const& options);

/// By how many half votes an order can be cheaper than `order`, as far as the cycles alone show.
[[nodiscard]] Weight gap_to_cycle_bound(PairVotes const& votes, WeakOrder const& order,
                                        Budget& budget);

}  // namespace epitome::detail

/// A matching of the greatest gain, by an auction whose least raise is infinitely small.
///
/// A free row takes the column of the best gain less price, evicts its holder, and raises the price
/// until its second choice is as good, plus one tick. Staying unmatched is a choice worth 0. Ticks
/// never add up to a unit of gain, so the prices' whole parts are exact duals. Among tied choices
/// the ticks act as the distance labels of push-relabel, and steer rows to free columns. Now and
/// then one shortest-path search raises every price as far as it can go, which ends all price wars,
/// however large the gains.
///
/// After Bertsekas (1988), with the global updates of Goldberg and Kennedy (1997) and no scaling.
#pragma once

#include <cstdint>

#include "epitome/core/execution.hpp"
#include "median/exact/gain_graph.hpp"

namespace epitome::detail {

/// Units of gain in the high half, ticks in the low.
using Price = std::int64_t;

inline constexpr int tick_bits = 32;

[[nodiscard]] constexpr Price as_price(Gain gain) {
    return Price{gain} << tick_bits;
}

/// A column on sale. Once held it stays held, and its price never falls.
struct Lot {
    Price price = 0;
    Element holder = unmatched;
    Gain gain = 0;  ///< Of its edge to the holder.

    [[nodiscard]] Gain dual() const { return static_cast<Gain>(price >> tick_bits); }
    [[nodiscard]] Gain profit() const { return gain - dual(); }  ///< The holder's dual.
};

/// The lots at the end of the auction. Of tied columns a row takes the first that it lists.
template <class Word>
[[nodiscard]] LargeVector<Lot> auction(GainGraph<Word> const& graph, Execution const& execution);

}  // namespace epitome::detail

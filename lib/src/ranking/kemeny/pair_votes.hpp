/// How the inputs vote on each pair of items, which is all that Kemeny's median depends on.
///
/// Costs are counted in half votes, and from that of tying the pair. To put a before b then costs
/// the weight of the inputs that tie the two, less the margin of a over b.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// The most items whose votes are kept in a table.
inline constexpr std::size_t most_items_tabled = 4096;

/// An item of an order that may have ties.
struct Place {
    Element item;
    bool tied = false;  ///< With the item before it.

    bool operator==(Place const&) const = default;
};

/// Items, best first.
using WeakOrder = std::vector<Place>;

struct PairVotes {
    /// The weight of the inputs that put the row's item before the column's, less the reverse.
    Matrix<std::int32_t> margins;
    /// The weight of the inputs that tie the two. It is empty if the median has no ties. Where no
    /// input ties, a median needs none: a tie costs the mean of an order and its reverse.
    Matrix<std::int32_t> ties = {};

    [[nodiscard]] std::size_t items() const { return margins.rows(); }
    [[nodiscard]] bool has_ties() const { return ties.rows() > 0; }

    [[nodiscard]] Weight cost_before(Element a, Element b) const {
        return (has_ties() ? ties(a, b) : 0) - Weight{margins(a, b)};
    }

    /// The cost of the pairs within an order of some items, in quadratic time.
    [[nodiscard]] Weight cost(std::span<Place const> order) const;

    /// The sum of the least that each pair can cost alone. No order of all items is below it.
    [[nodiscard]] Weight least_cost() const;

    /// The votes on some items, which are numbered anew in the order given.
    [[nodiscard]] PairVotes among(std::span<Element const> chosen) const;
};

/// Per item, how many are strictly before it. The order must hold the items from 0 on.
[[nodiscard]] std::vector<Element> positions_in(std::span<Place const> order);

/// Numbers the order's items by their places, and returns the numbers that they had.
[[nodiscard]] std::vector<Element> number_by_place(std::span<Place> order);

/// Gives back the numbers that `number_by_place` has returned.
void restore_numbers(std::span<Place> order, std::span<Element const> items);

/// The items by rising score. Equal scores tie if `may_tie`, and else go by the items' numbers.
[[nodiscard]] WeakOrder order_by(std::span<Weight const> scores, bool may_tie);

}  // namespace epitome::detail

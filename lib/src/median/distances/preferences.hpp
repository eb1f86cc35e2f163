#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/median/correspondence.hpp"
#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

/// How the inputs, which are rankings, vote on each pair of items. Up to `most_items_tabled` the
/// margins are kept in a table. Above, each is counted on demand.
class Preferences {
public:
    Preferences(CorrespondenceSet const& rankings, Execution const& execution);

    [[nodiscard]] std::size_t items() const { return positions_.rows(); }
    [[nodiscard]] std::size_t voters() const { return weights_.size(); }
    [[nodiscard]] bool tabled() const { return items() <= most_items_tabled; }
    /// Needs `tabled()`.
    [[nodiscard]] PairVotes const& votes() const { return votes_; }

    /// The weight of the inputs that put a before b, less that of the others.
    [[nodiscard]] Weight margin(Element a, Element b) const {
        return tabled() ? votes_.margins(a, b) : count_margin(a, b);
    }

    /// The weight of the inputs that disagree with putting a before b.
    [[nodiscard]] Weight against(Element a, Element b) const {
        return (total_weight_ - margin(a, b)) / 2;
    }

    /// Kendall's SOD within an order of some items, in quadratic time.
    [[nodiscard]] Weight disagreement(std::span<Element const> order) const;

    [[nodiscard]] Weight total_weight() const { return total_weight_; }

private:
    [[nodiscard]] std::int32_t count_margin(Element a, Element b) const;

    Matrix<Element> positions_;  ///< One row an item, one column an input.
    std::vector<std::int32_t> weights_;
    Weight total_weight_;
    PairVotes votes_;
};

}  // namespace epitome::detail

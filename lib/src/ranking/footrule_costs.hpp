/// Spearman's footrule on mid-ranks, as ranking_median.hpp defines it.
#pragma once

#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "epitome/ranking/ranking.hpp"

namespace epitome::detail {

/// What each item adds to the SOD at each position, in half votes. That is convex in the position,
/// and linear between the item's mid-ranks, so only those are kept.
class FootruleCosts {
public:
    FootruleCosts(RankingSet const& inputs, Unranked unranked);

    [[nodiscard]] Weight at(Element item, Element position) const;
    /// The item's costs at the positions from `first` on.
    void fill(Element item, Element first, std::span<double> costs) const;
    /// Per item, its first position of the least cost: the median of its mid-ranks.
    [[nodiscard]] std::vector<Weight> cheapest_positions() const;

private:
    /// From this doubled rank on, the cost is `base` plus `slope` times the doubled position.
    struct Piece {
        Weight rank;
        Weight base;
        Weight slope;
    };
    /// Adds a row, from the weight at each of some doubled ranks.
    void add_pieces(std::vector<std::pair<Weight, Weight>> votes);

    Ragged<Piece> pieces_;
    std::vector<double> shared_;  ///< Per position, the cost of an item that no input ranks.
};

/// The distance from each input to a ranking of all items.
[[nodiscard]] std::vector<double> footrule_distances(RankingSet const& inputs,
                                                     Ranking const& candidate, Unranked unranked);

}  // namespace epitome::detail

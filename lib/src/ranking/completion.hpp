/// Inputs made into possible medians, of which the best is the set median.
#pragma once

#include <span>
#include <vector>

#include "epitome/ranking/ranking.hpp"
#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

class Completion {
public:
    Completion(RankingSet const& inputs, Unranked unranked, bool keeps_ties);

    /// Per item, its position in Borda's order, without ties.
    [[nodiscard]] std::span<Element const> borda_positions() const { return positions_; }

    /// The input's items, and then the others in Borda's order, which also breaks its ties unless
    /// those are kept.
    [[nodiscard]] WeakOrder whole(Ranking const& input) const;

    /// The completion of the input of least cost. Ties go by the inputs' items, not by their
    /// order.
    [[nodiscard]] Ranking cheapest(RankingSet const& inputs, std::span<Weight const> costs) const;

private:
    WeakOrder borda_;
    std::vector<Element> positions_;
    bool keeps_ties_;
};

}  // namespace epitome::detail

/// The votes of rankings on pairs of items, counted a row at a time. All rows together take the
/// square of the items plus the squares of the rankings' lengths, so short lists are cheap.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/ranking/ranking.hpp"
#include "ranking/kemeny/pair_votes.hpp"

namespace epitome::detail {

/// Where an input ranks an item.
struct Mention {
    std::uint32_t input;
    std::uint32_t begin;  ///< The entries of the item's group.
    std::uint32_t end;
};

/// Per item, the inputs that rank it.
[[nodiscard]] std::vector<std::vector<Mention>> mentions_by_item(RankingSet const& inputs);

class MarginCounter {
public:
    /// `inputs` must outlive it.
    MarginCounter(RankingSet const& inputs, Unranked unranked);

    [[nodiscard]] RankingSet const& inputs() const { return inputs_; }
    [[nodiscard]] Unranked unranked() const { return unranked_; }
    [[nodiscard]] std::span<Mention const> mentions(Element item) const { return mentions_[item]; }

    /// Fills the item's rows of a `PairVotes`. `ties` may be empty.
    void count(Element item, std::span<std::int32_t> margins, std::span<std::int32_t> ties) const;

    /// Roughly the operations that all rows take.
    [[nodiscard]] double work() const { return work_; }

    [[nodiscard]] PairVotes table(bool with_ties, Execution const& execution) const;

private:
    RankingSet const& inputs_;
    Unranked unranked_;
    std::vector<std::vector<Mention>> mentions_;
    /// Per item, the weight of the inputs that put it above the items they leave out.
    std::vector<std::int32_t> listed_;
    /// Of each input that ranks most items, their positions. A loop over those runs on vectors.
    std::vector<Correspondence> positions_;
    double work_;
};

/// The items by the sum of their margins over all others, which is Borda's rule.
[[nodiscard]] WeakOrder borda_order(RankingSet const& inputs, Unranked unranked, bool may_tie);

/// Per item, its margin over the next item of `ranking`, which ranks all.
[[nodiscard]] std::vector<Weight> margins_over_next(RankingSet const& inputs, Unranked unranked,
                                                    Ranking const& ranking);

}  // namespace epitome::detail

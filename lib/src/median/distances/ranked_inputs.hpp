/// What the objectives under the distances of rankings share.
///
/// The methods work on correspondences, and a ranking of all items is one: it gives each item its
/// position. So the methods see the inputs completed (ranking/groups.hpp), while every SOD is taken
/// to the rankings as they came. If the median may have ties, tied items share a position.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "epitome/ranking/ranking.hpp"
#include "median/distances/distances.hpp"

namespace epitome::detail {

using RankingDistances = std::vector<double> (*)(RankingSet const&, Ranking const&, Unranked);

struct RankedInputs {
    RankedInputs(Binding const& binding, RankingDistances measure);

    /// The input as a possible median.
    [[nodiscard]] Correspondence completion(std::size_t k) const;
    /// From the SOD of each input's completion, chooses those that the methods see: all if they
    /// are permutations, and else the best.
    [[nodiscard]] CorrespondenceSet keep(std::vector<double> const& sods);
    /// Borda's order, and that by the items' median positions, which a few wild inputs do not move.
    [[nodiscard]] std::vector<Correspondence> positional_orders() const;
    [[nodiscard]] double sod_by_definition(CorrespondenceView positions) const;
    void add_figures(MedianResult& result) const;

    RankingSet rankings;
    RankingDistances distances;
    Unranked unranked;
    bool may_tie;
    Correspondence borda;  ///< Without ties.
    std::vector<std::size_t> kept = {};
    std::vector<double> kept_sods = {};
};

/// Holds what the objective `Base` refers to, and so is built before it.
struct HeldRankings {
    RankedInputs ranked;
    CorrespondenceSet permutations;
};

template <class Base>
class OnRankings : protected HeldRankings, public Base {
public:
    template <class... Arguments>
    explicit OnRankings(HeldRankings held, Arguments const&... arguments)
        : HeldRankings(std::move(held)), Base(permutations, arguments...) {}

    Correspondence input(std::size_t k) const override { return ranked.completion(ranked.kept[k]); }
    std::vector<double> input_sods(Execution const& /*execution*/) const override {
        return ranked.kept_sods;
    }
    std::vector<Correspondence> starts(Execution const& /*execution*/) const override {
        return ranked.positional_orders();
    }
    void describe(MedianResult& result, Execution const& /*execution*/) const override {
        ranked.add_figures(result);
    }

protected:
    /// The bound from pairing the inputs, where the methods see them as they came.
    [[nodiscard]] double paired_bound(Budget& budget) const {
        return ranked.rankings.all_permutations() ? std::ceil(Base::lower_bound({}, 0, budget)) : 0;
    }
};

}  // namespace epitome::detail

/// Spearman's footrule: the sum over the items of how far apart two rankings place them.
#include <cstdlib>

#include "core/parallel.hpp"
#include "median/distances/ranked_inputs.hpp"
#include "median/distances/separable_objective.hpp"
#include "ranking/footrule_costs.hpp"

namespace epitome::detail {
namespace {

class FootruleObjective final : public OnRankings<SeparableObjective> {
public:
    FootruleObjective(HeldRankings held, FootruleCosts costs, Execution const& execution)
        : OnRankings(std::move(held),
                     SeparableDistance{[](Element a, Element b) { return std::abs(a - b); }, false},
                     execution),
          costs_(std::move(costs)) {}

    double cost(std::size_t source, Element image) const override {
        return static_cast<double>(costs_.at(static_cast<Element>(source), image)) / 2;
    }

    /// No item costs less than at its own best position.
    double lower_bound(CorrespondenceView /*answer*/, double /*answer_sod*/,
                       Budget& budget) const override {
        auto const cheapest = costs_.cheapest_positions();
        return std::max(paired_bound(budget),
                        sod(Correspondence(cheapest.begin(), cheapest.end())));
    }

private:
    void fill_costs(Matrix<double>& costs, Execution const& execution) const override {
        parallel_for(costs.rows(), execution, [&](std::size_t item, int) {
            costs_.fill(static_cast<Element>(item), costs.row(item));
        });
    }

    FootruleCosts costs_;
};

}  // namespace

ObjectivePointer bind_footrule(Binding const& binding) {
    RankedInputs ranked(binding, footrule_distances);
    FootruleCosts costs(ranked.rankings, ranked.unranked);
    std::vector<double> sods(ranked.rankings.size());
    parallel_for(sods.size(), binding.execution, [&](std::size_t k, int) {
        for (Element item = 0; Element const position : ranked.completion(k)) {
            sods[k] += static_cast<double>(costs.at(item++, position)) / 2;
        }
    });
    auto permutations = ranked.keep(sods);
    return std::make_unique<FootruleObjective>(
        HeldRankings{std::move(ranked), std::move(permutations)}, std::move(costs),
        binding.execution);
}

}  // namespace epitome::detail

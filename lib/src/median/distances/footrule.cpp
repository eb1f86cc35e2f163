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
    CostFunctions cost_functions(Execution const& /*execution*/) const override {
        auto const fill = [this](std::size_t item, std::size_t first, std::span<double> costs) {
            costs_.fill(static_cast<Element>(item), static_cast<Element>(first), costs);
        };
        // The cost is convex, so it only rises beyond a position at which it is too high.
        auto const window = [this, cheapest = costs_.cheapest_positions()](std::size_t item,
                                                                           double most) {
            auto const beyond = [&](Weight step) {
                Weight position = cheapest[item] + step;
                while (position >= 0 && position < std::ssize(cheapest) &&
                       static_cast<double>(costs_.at(static_cast<Element>(item),
                                                     static_cast<Element>(position))) <= most) {
                    position += step;
                    step += step / 2 + (step > 0 ? 1 : -1);
                }
                return std::clamp<Weight>(position, -1, std::ssize(cheapest));
            };
            return Window{static_cast<std::size_t>(beyond(-1) + 1),
                          static_cast<std::size_t>(beyond(1))};
        };
        return {inputs().sources(), inputs().targets(), fill, window};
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

/// Spearman's footrule: the sum over the items of how far apart two rankings place them.
#include <cstdlib>

#include "median/distances/distances.hpp"
#include "median/distances/positional.hpp"
#include "median/distances/separable_objective.hpp"

namespace epitome::detail {
namespace {

class FootruleObjective final : public SeparableObjective {
public:
    FootruleObjective(CorrespondenceSet const& inputs, Execution const& execution)
        : SeparableObjective(
              inputs, [](Element a, Element b) { return std::abs(a - b); }, execution) {}

    std::vector<Correspondence> starts(Execution const& /*execution*/) const override {
        return {borda_ranking(inputs()), median_position_ranking(inputs())};
    }

private:
    SeparableMedian solve(Execution const& execution) const override {
        return footrule_median(inputs(), execution);
    }
};

}  // namespace

ObjectivePointer bind_footrule(Binding const& binding) {
    return std::make_unique<FootruleObjective>(binding.inputs, binding.execution);
}

}  // namespace epitome::detail

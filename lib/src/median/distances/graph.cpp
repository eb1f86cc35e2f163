/// Hamming + λ·(C(f) + C(g)), where C(f) sums over the sources the probability, by the two graphs,
/// that f's image is wrong (graph/beliefs.hpp).
///
/// It is symmetric and obeys the triangle inequality, but a doubtful correspondence is at some
/// distance from itself. The SOD is a sum over the sources, so one assignment gives the median.
#include <algorithm>
#include <functional>

#include "epitome/median/minimisation.hpp"
#include "graph/beliefs.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/separable_objective.hpp"

namespace epitome::detail {
namespace {

/// At the usual λ of 1 the graphs weigh twice as much as all the inputs together, so that they can
/// overrule even a unanimous vote.
constexpr double weight_of_graphs = 2;

class GraphObjective final : public SeparableObjective {
public:
    GraphObjective(CorrespondenceSet const& inputs, Matrix<float> beliefs, double lambda,
                   Execution const& execution)
        : SeparableObjective(inputs, {std::not_equal_to()}, execution),
          beliefs_(std::move(beliefs)),
          lambda_(weight_of_graphs * lambda),
          doubts_of_inputs_(inputs.sources()) {
        for (std::size_t source = 0; source < inputs.sources(); ++source) {
            for (auto const [image, votes] : poll()[source]) {
                doubts_of_inputs_[source] += votes * doubt(source, image);
            }
        }
    }

    double cost(std::size_t source, Element image) const override {
        return cost_without_votes(source, image) - static_cast<double>(poll().votes(source, image));
    }

    /// The few that cost least.
    std::vector<Element> likely_targets(std::size_t source) const override {
        constexpr std::size_t most = 8;
        std::vector<double> costs(inputs().targets());
        fill(source, 0, costs);
        std::vector<Element> best(std::min(most, costs.size()));
        auto const order = [&](Element target) { return std::pair(costs[target], target); };
        std::ranges::partial_sort_copy(std::views::iota(0, static_cast<Element>(costs.size())),
                                       best, {}, order, order);
        return best;
    }

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        double doubts = 0;
        for (std::size_t source = 0; source < a.size(); ++source) {
            doubts += doubt(source, a[source]) + doubt(source, b[source]);
        }
        return SeparableObjective::distance(a, b) + lambda_ * doubts;
    }

    /// Each source's least cost, whatever the others take.
    double lower_bound(CorrespondenceView answer, double /*answer_sod*/,
                       Budget& /*budget*/) const override {
        double bound = 0;
        for (std::size_t source = 0; source < answer.size(); ++source) {
            bound +=
                std::min(cost(source, unmatched), cost(source, likely_targets(source).front()));
        }
        return bound;
    }

private:
    CostFunctions cost_functions(Execution const& /*execution*/) const override {
        return {inputs().sources(), inputs().targets(),
                std::bind_front(&GraphObjective::fill, this)};
    }

    void fill(std::size_t source, std::size_t first, std::span<double> costs) const {
        for (auto target = static_cast<Element>(first); double& cost : costs) {
            cost = cost_without_votes(source, target++);
        }
        for (auto const [image, votes] : poll()[source]) {
            if (image != unmatched && image - first < costs.size()) {
                costs[image - first] -= votes;
            }
        }
    }

    [[nodiscard]] double cost_without_votes(std::size_t source, Element image) const {
        return static_cast<double>(inputs().total_weight()) * (1 + lambda_ * doubt(source, image)) +
               lambda_ * doubts_of_inputs_[source];
    }

    [[nodiscard]] double doubt(std::size_t source, Element image) const {
        return 1 - double{beliefs_(source, image == unmatched ? inputs().targets() : image)};
    }

    Matrix<float> beliefs_;
    double lambda_;
    std::vector<double> doubts_of_inputs_;  ///< Per source, weighted and summed.
};

AttributedGraphs bare_graphs(Binding const& binding) {
    auto const& options = binding.options;
    if (!options.source_graph || !options.target_graph) {
        throw InputError(std::string("the distance graph needs both graphs, but the ") +
                         (options.source_graph ? "target" : "source") + " graph is missing");
    }
    return {{.nodes = binding.inputs.sources(), .edges = *options.source_graph},
            {.nodes = binding.inputs.targets(), .edges = *options.target_graph}};
}

}  // namespace

ObjectivePointer bind_graph(Binding const& binding) {
    auto const& inputs = binding.inputs;
    auto const graphs = binding.options.graphs
                            ? binding.options.graphs
                            : std::make_shared<AttributedGraphs const>(bare_graphs(binding));
    if (graphs->source.nodes != inputs.sources() || graphs->target.nodes != inputs.targets()) {
        throw InputError("the graphs need a node for each source and each target, and no more");
    }
    auto const compared = compare(graphs->source, graphs->target);
    std::vector<Correspondence> starts = {
        minimisation_median(inputs, {.execution = binding.execution}).correspondence};
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        starts.emplace_back(inputs[k].begin(), inputs[k].end());
    }
    return std::make_unique<GraphObjective>(
        inputs, beliefs_near(compared, std::move(starts), binding.execution),
        binding.options.lambda, binding.execution);
}

}  // namespace epitome::detail

/// Hamming + λ·(C(f) + C(g)), where C(f) sums over the sources the probability, by the two graphs,
/// that f's image is wrong (graph/beliefs.hpp).
///
/// It is symmetric and obeys the triangle inequality, but a doubtful correspondence is at some
/// distance from itself. The SOD is a sum over the sources, so one assignment gives the median.
#include <algorithm>
#include <numeric>

#include "core/ragged.hpp"
#include "core/stopwatch.hpp"
#include "epitome/assignment/assignment.hpp"
#include "epitome/median/hamming.hpp"
#include "epitome/median/minimisation.hpp"
#include "graph/beliefs.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/poll.hpp"
#include "median/search/ejection_chains.hpp"

namespace epitome::detail {
namespace {

/// At the usual λ of 1 the graphs weigh twice as much as all the inputs together, so that they can
/// overrule even a unanimous vote.
constexpr double weight_of_graphs = 2;

class GraphObjective final : public Objective {
public:
    GraphObjective(CorrespondenceSet const& inputs, Matrix<float> beliefs, double lambda,
                   Execution const& execution)
        : Objective(inputs),
          beliefs_(std::move(beliefs)),
          lambda_(weight_of_graphs * lambda),
          poll_(*this, execution) {
        for (std::size_t const k : order()) {
            doubt_of_inputs_ += static_cast<double>(inputs.weights()[k]) * doubt(inputs[k]);
        }
    }

    /// What the source adds to the SOD if it has this image.
    [[nodiscard]] double cost(std::size_t source, Element image) const {
        return total() * (1 + lambda_ * doubt(source, image)) -
               static_cast<double>(poll_.votes(source, image));
    }

    /// How much the SOD falls if the source takes each target instead of none.
    void gains_of(std::size_t source, std::span<double> gains) const {
        double const base = cost(source, unmatched) - total();
        for (Element target = 0; target < std::ssize(gains); ++target) {
            gains[target] = base - total() * lambda_ * doubt(source, target);
        }
        for (auto const [image, votes] : poll_[source]) {
            if (image != unmatched) {
                gains[image] += votes;
            }
        }
    }

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        return static_cast<double>(hamming_distance(a, b)) + lambda_ * (doubt(a) + doubt(b));
    }

    double sod(CorrespondenceView candidate) const override {
        double sum = lambda_ * doubt_of_inputs_;
        for (std::size_t source = 0; source < candidate.size(); ++source) {
            sum += cost(source, candidate[source]);
        }
        return sum;
    }

    std::unique_ptr<LocalSearch> local_search(Execution const& execution) const override;

    /// Each source's least cost, whatever the others take.
    double lower_bound(CorrespondenceView answer, double /*answer_sod*/,
                       Budget& /*budget*/) const override {
        double bound = sod(Correspondence(answer.size(), unmatched));
        std::vector<double> gains(inputs().targets());
        for (std::size_t source = 0; source < answer.size(); ++source) {
            gains_of(source, gains);
            bound -= std::max(0.0, std::ranges::max(gains));
        }
        return bound;
    }

    MedianResult exact_median(Execution const& execution) const override {
        Stopwatch const stopwatch;
        Matrix<double> costs(inputs().sources(), inputs().targets());
        for (std::size_t source = 0; source < costs.rows(); ++source) {
            gains_of(source, costs.row(source));
        }
        std::ranges::for_each(costs.values(), [](double& gain) { gain = std::min(0.0, -gain); });
        auto const best = solve_assignment(costs, {.execution = execution});
        MedianResult result{.correspondence = best.column_of_row, .seconds = stopwatch.seconds()};
        result.optimal = verify_assignment(costs, best);
        result.certain = certain_pairs(costs, best);
        for (std::size_t source = 0; source < costs.rows(); ++source) {
            if (Element& image = result.correspondence[source];
                image == no_partner || costs(source, image) == 0) {
                image = unmatched;
                result.certain[source] = false;
            }
        }
        result.sod = sod(result.correspondence);
        result.lower_bound = result.optimal ? result.sod : 0;
        return result;
    }

private:
    [[nodiscard]] double total() const { return static_cast<double>(inputs().total_weight()); }

    [[nodiscard]] double doubt(std::size_t source, Element image) const {
        return 1 - double{beliefs_(source, image == unmatched ? inputs().targets() : image)};
    }

    [[nodiscard]] double doubt(CorrespondenceView images) const {
        double sum = 0;
        for (std::size_t source = 0; source < images.size(); ++source) {
            sum += doubt(source, images[source]);
        }
        return sum;
    }

    Matrix<float> beliefs_;
    double lambda_;
    Poll poll_;
    double doubt_of_inputs_ = 0;
};

/// A source's candidates are the few targets that gain most.
class GraphGains final : public PairGains {
public:
    explicit GraphGains(GraphObjective const& objective) : objective_(objective) {
        constexpr std::size_t most_candidates = 8;
        std::vector<double> gains(objective.inputs().targets());
        std::vector<Element> best(std::min(most_candidates, gains.size()));
        auto const targets = std::views::iota(Element{0}, static_cast<Element>(gains.size()));
        for (std::size_t source = 0; source < objective.inputs().sources(); ++source) {
            objective.gains_of(source, gains);
            auto const order = [&](Element target) { return std::pair(-gains[target], target); };
            std::ranges::partial_sort_copy(targets, best, {}, order, order);
            for (Element const target : best) {
                candidates_.add({target, own_gain(static_cast<Element>(source), target)});
            }
            candidates_.end_row();
        }
    }

    double own_gain(Element source, Element target) const override {
        return objective_.cost(source, unmatched) - objective_.cost(source, target);
    }

    Traits traits() const override {
        double largest = 1;
        for (auto const& candidate : candidates_.values()) {
            largest = std::max(largest, std::abs(candidate.own_gain));
        }
        return {.candidates = candidates_.values().size(), .cost = 5, .scale = largest};
    }

    std::span<Candidate const> candidates(Element source, double /*least*/,
                                          std::vector<Candidate>& /*scratch*/) const override {
        return candidates_[source];
    }

private:
    GraphObjective const& objective_;
    Ragged<Candidate> candidates_;
};

std::unique_ptr<LocalSearch> GraphObjective::local_search(Execution const& /*execution*/) const {
    return ejection_chains(*this, std::make_unique<GraphGains>(*this));
}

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

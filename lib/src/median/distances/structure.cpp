/// Hamming + λ·|E(a) △ E(b)|, where E(f) is the pairs of a source edge and a target edge that f
/// maps onto each other.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/median/minimisation.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/structure_bound.hpp"
#include "median/search/blocks.hpp"
#include "median/search/ejection_chains.hpp"

namespace epitome::detail {
namespace {

/// How many edge pairs differ between two images of one source edge.
int difference(Element first, Element second) {
    return first == second ? 0 : (first != unmatched ? 1 : 0) + (second != unmatched ? 1 : 0);
}

class StructureObjective final : public Objective {
public:
    StructureObjective(CorrespondenceSet const& inputs, MedianOptions const& options,
                       Execution const& execution)
        : Objective(inputs),
          lambda_(options.lambda),
          votes_(*this, Graph(*options.source_graph, inputs.sources(), "source"),
                 Graph(*options.target_graph, inputs.targets(), "target"), execution) {}

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        Weight differing = 0;
        for (std::size_t edge = 0; auto const& [x, y] : votes_.source_graph().edges()) {
            if (a[x] != b[x] || a[y] != b[y]) {
                differing += difference(votes_.image_of(edge, a), votes_.image_of(edge, b));
            }
            ++edge;
        }
        return combined(hamming_distance(a, b), differing);
    }

    Matrix<double> distance_matrix(MatrixView<Element> rows,
                                   Execution const& execution) const override {
        auto const hamming = hamming_matrix(rows, Sides::sources, execution);
        auto const edges = votes_.images_of_edges(rows, execution);
        Matrix<double> matrix(rows.rows(), rows.rows());
        parallel_for(rows.rows(), execution, [&](std::size_t i, int) {
            for (std::size_t j = 0; j < i; ++j) {
                int differing = 0;
                for (std::size_t edge = 0; edge < edges.columns(); ++edge) {
                    differing += difference(edges(i, edge), edges(j, edge));
                }
                matrix(i, j) = matrix(j, i) = combined(hamming(i, j), differing);
            }
        });
        return matrix;
    }

    double sod(CorrespondenceView candidate) const override {
        return combined(hamming_sod(inputs(), candidate), votes_.disagreement(candidate));
    }

    std::vector<double> input_sods(Execution const& execution) const override {
        auto const hamming = hamming_sods(inputs(), Sides::sources, stage_of(execution, 0, 0.5));
        std::vector<double> sods(hamming.size());
        parallel_for(sods.size(), stage_of(execution, 0.5, 1), [&](std::size_t k, int) {
            sods[k] = combined(hamming[k], votes_.disagreement(inputs()[k]));
        });
        return sods;
    }

    /// A mean may preserve no edge that neither parent does. So where an edge's ends would form one
    /// if they took their images from different parents, they change together.
    std::vector<Correspondence> weighted_means(CorrespondenceView a, CorrespondenceView b,
                                               int count, Random& random) const override {
        auto const& targets = votes_.target_graph();
        std::vector<double> lengths(a.size(), 1);
        EdgeList ties;
        for (std::size_t edge = 0; auto const& [x, y] : votes_.source_graph().edges()) {
            bool const both_differ = a[x] != b[x] && a[y] != b[y];
            if (both_differ && (targets.edge_between(a[x], b[y]) != unmatched ||
                                targets.edge_between(b[x], a[y]) != unmatched)) {
                ties.emplace_back(x, y);
            }
            double const length =
                lambda_ * difference(votes_.image_of(edge, a), votes_.image_of(edge, b));
            lengths[x] += both_differ ? length / 2 : length;
            lengths[y] += both_differ ? length / 2 : length;
            ++edge;
        }
        auto const blocks = differing_blocks(a, b, inputs().targets(), ties);
        return block_means(a, b, blocks, lengths, count, random);
    }

    std::unique_ptr<LocalSearch> local_search(Execution const& execution) const override {
        return ejection_chains(*this,
                               std::make_unique<StructureGains>(*this, votes_, lambda_, execution));
    }

    double lower_bound(CorrespondenceView answer, double answer_sod,
                       Budget& budget) const override {
        double const apart =
            combined(minimisation_median(inputs(), {.execution = budget.execution()}).sod,
                     votes_.least_disagreement());
        double const empty_sod = sod(Correspondence(answer.size(), unmatched));
        double const relaxed =
            empty_sod -
            structure_gain_bound(StructureGains(*this, votes_, lambda_, budget.execution()),
                                 inputs().targets(), empty_sod - answer_sod, budget);
        double bound = std::max(apart, relaxed);
        if (bound < answer_sod && !budget.spent()) {
            bound = std::max(bound, Objective::lower_bound(answer, answer_sod, budget));
        }
        return lambda_ == std::floor(lambda_) ? whole_bound(bound, empty_sod) : bound;
    }

private:
    [[nodiscard]] double combined(Weight hamming, Weight edges) const {
        return static_cast<double>(hamming) + lambda_ * static_cast<double>(edges);
    }

    double lambda_;
    EdgeVotes votes_;
};

}  // namespace

ObjectivePointer bind_structure(Binding const& binding) {
    auto const& [inputs, options, execution, rankings] = binding;
    if (!options.source_graph || !options.target_graph) {
        throw InputError(
            fmt::format("the structure distance needs both graphs, but the {} graph is missing",
                        options.source_graph ? "target" : "source"));
    }
    return std::make_unique<StructureObjective>(inputs, options, execution);
}

}  // namespace epitome::detail

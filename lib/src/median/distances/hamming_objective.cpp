#include "median/distances/hamming_objective.hpp"

#include <utility>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "correspondence/inverse.hpp"
#include "epitome/median/hamming.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/hamming_gains.hpp"
#include "median/exact/verify.hpp"
#include "median/search/blocks.hpp"
#include "median/search/ejection_chains.hpp"

namespace epitome::detail {
namespace {

class HammingObjective final : public Objective {
public:
    HammingObjective(CorrespondenceSet const& inputs, Sides sides)
        : Objective(inputs), sides_(sides) {}

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        return static_cast<double>(hamming_distance(a, b, sides_));
    }

    Matrix<double> distance_matrix(MatrixView<Element> rows,
                                   Execution const& execution) const override {
        auto const counts = hamming_matrix(rows, sides_, execution);
        return {{counts.values().begin(), counts.values().end()}, rows.rows(), rows.rows()};
    }

    double sod(CorrespondenceView candidate) const override {
        return static_cast<double>(hamming_sod(inputs(), candidate, sides_));
    }

    std::vector<double> input_sods(Execution const& execution) const override {
        auto const sods = hamming_sods(inputs(), sides_, execution);
        return {sods.begin(), sods.end()};
    }

    std::vector<Correspondence> weighted_means(CorrespondenceView a, CorrespondenceView b,
                                               int count, Random& random) const override {
        if (sides_ == Sides::sources) {
            return Objective::weighted_means(a, b, count, random);
        }
        // A target counts with the source that has it in a or, failing that, in b.
        Correspondence const owners = inverse(a, inputs().targets());
        std::vector<double> lengths(a.size(), 1);
        for (std::size_t source = 0; source < a.size(); ++source) {
            lengths[source] += a[source] != unmatched ? 1 : 0;
            lengths[source] += b[source] != unmatched && owners[b[source]] == unmatched ? 1 : 0;
        }
        return block_means(a, b, differing_blocks(a, b, owners.size()), lengths, count, random);
    }

    /// None: a search from the exact median would say nothing about the Evolutionary method.
    std::vector<Correspondence> starts(Execution const& /*execution*/) const override { return {}; }

    std::unique_ptr<LocalSearch> local_search(Execution const& execution) const override {
        return ejection_chains(*this, std::make_unique<HammingGains>(*this, sides_, execution));
    }

    MedianResult exact_median(Execution const& execution) const override {
        return verified_hamming_median(inputs(), {.sides = sides_, .execution = execution});
    }

private:
    Sides sides_;
};

}  // namespace

MedianResult verified_hamming_median(CorrespondenceSet const& inputs,
                                     MinimisationOptions const& options,
                                     std::optional<AssignmentSolver> dense_solver) {
    MinimisationOptions stage = options;
    stage.execution = stage_of(options.execution, 0, 0.8);
    Stopwatch const stopwatch;
    ExactMedian median = dense_solver ? dense_minimisation_median(inputs, stage, *dense_solver)
                                      : minimisation_median(inputs, stage);
    MedianResult result;
    result.seconds = stopwatch.seconds();
    stage.execution = stage_of(options.execution, 0.8, 1);
    auto audit = audit_median(inputs, median, stage);
    result.optimal = audit.is_proved;
    if (result.optimal) {
        result.certain = std::move(audit.certain);
    }
    result.votes = std::move(audit.votes);
    result.distances.assign(audit.distances.begin(), audit.distances.end());
    result.set_median_sod = static_cast<double>(audit.set_median_sod);
    result.sod = static_cast<double>(median.sod);
    result.correspondence = std::move(median.correspondence);
    return result;
}

ObjectivePointer bind_hamming(Binding const& binding) {
    return std::make_unique<HammingObjective>(binding.inputs, Sides::sources);
}

ObjectivePointer bind_hamming_both(Binding const& binding) {
    return std::make_unique<HammingObjective>(binding.inputs, Sides::both);
}

}  // namespace epitome::detail

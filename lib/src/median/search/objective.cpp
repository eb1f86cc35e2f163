#include "median/search/objective.hpp"

#include <algorithm>
#include <numeric>

#include "core/ensure.hpp"
#include "core/parallel.hpp"
#include "epitome/median/minimisation.hpp"
#include "median/search/blocks.hpp"
#include "median/search/pairing.hpp"

namespace epitome::detail {

Objective::Objective(CorrespondenceSet const& inputs) : inputs_(inputs), order_(inputs.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, [&](std::size_t k, std::size_t l) {
        auto const [first, second] = std::ranges::mismatch(inputs[k], inputs[l]);
        return first == inputs[k].end() ? inputs.weights()[k] < inputs.weights()[l]
                                        : *first < *second;
    });
}

Matrix<double> Objective::distance_matrix(MatrixView<Element> rows,
                                          Execution const& execution) const {
    Matrix<double> matrix(rows.rows(), rows.rows());
    parallel_for(rows.rows(), execution, [&](std::size_t i, int) {
        for (std::size_t j = 0; j < i; ++j) {
            matrix(i, j) = matrix(j, i) = distance(rows.row(i), rows.row(j));
        }
    });
    return matrix;
}

double Objective::sod(CorrespondenceView candidate) const {
    double sum = 0;
    for (std::size_t const k : order_) {
        sum += static_cast<double>(inputs_.weights()[k]) * distance(candidate, inputs_[k]);
    }
    return sum;
}

std::vector<double> Objective::input_sods(Execution const& execution) const {
    std::vector<double> sods(inputs_.size());
    parallel_for(sods.size(), execution, [&](std::size_t k, int) { sods[k] = sod(inputs_[k]); });
    return sods;
}

std::vector<Correspondence> Objective::weighted_means(CorrespondenceView a, CorrespondenceView b,
                                                      int count, Random& random) const {
    std::vector<double> const lengths(a.size(), 1);
    return block_means(a, b, differing_blocks(a, b, inputs_.targets()), lengths, count, random);
}

std::vector<Correspondence> Objective::starts(Execution const& execution) const {
    return {minimisation_median(inputs_, {.execution = execution}).correspondence};
}

double Objective::lower_bound(CorrespondenceView /*answer*/, double /*answer_sod*/,
                              Budget& budget) const {
    return pairing_bound(*this, budget);
}

MedianResult Objective::exact_median(Execution const& /*execution*/) const {
    invariant_broken("the distance has an exact median", std::source_location::current());
}

void Objective::describe(MedianResult& result, Execution const& execution) const {
    if (result.distances.empty()) {
        result.distances.resize(inputs_.size());
        parallel_for(inputs_.size(), execution, [&](std::size_t k, int) {
            result.distances[k] = distance(result.correspondence, inputs_[k]);
        });
    }
    if (result.votes.empty()) {
        result.votes = pair_votes(inputs_, result.correspondence);
    }
}

}  // namespace epitome::detail

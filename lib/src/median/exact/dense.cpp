#include "median/exact/dense.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "epitome/median/separable.hpp"

namespace epitome::detail {
namespace {

/// Each pair costs minus its gain, or 0 if it gains nothing.
Matrix<double> costs_of(CorrespondenceSet const& inputs, GainRule const& rule) {
    // Column 0 counts the abstentions, and column y + 1 the votes for target y.
    Matrix<Gain> votes(inputs.sources(), inputs.targets() + 1);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        auto const weight = static_cast<Gain>(inputs.weights()[k]);
        CorrespondenceView const input = inputs[k];
        for (std::size_t source = 0; source < input.size(); ++source) {
            votes(source, input[source] + 1) += weight;
        }
    }
    Matrix<double> costs(inputs.sources(), inputs.targets());
    bool const charges_targets = !rule.target_charges.empty();
    for (std::size_t source = 0; source < costs.rows(); ++source) {
        Gain const charge = rule.fixed_charge + rule.per_abstention * votes(source, 0);
        for (std::size_t target = 0; target < costs.columns(); ++target) {
            Gain const gain = rule.per_vote * votes(source, target + 1) - charge -
                              (charges_targets ? rule.target_charges[target] : 0);
            costs(source, target) = -std::max(gain, 0);
        }
    }
    return costs;
}

std::vector<Gain> negated(std::vector<double> const& duals, double shift) {
    std::vector<Gain> result(duals.size());
    std::ranges::transform(duals, result.begin(),
                           [shift](double dual) { return static_cast<Gain>(shift - dual); });
    return result;
}

}  // namespace

void check_dense_size(CorrespondenceSet const& inputs) {
    if (inputs.sources() * inputs.targets() > max_dense_pairs) {
        throw InputError(fmt::format(
            "this exact median needs a dense matrix of {} sources by {} targets, and the limit is "
            "{} pairs; use the evolutionary method, or minimisation under the Hamming distance",
            inputs.sources(), inputs.targets(), max_dense_pairs));
    }
}

ExactMedian dense_matching(CorrespondenceSet const& inputs, GainRule const& rule,
                           AssignmentOptions const& options) {
    static_assert(no_partner == unmatched);
    Matrix<double> const costs = costs_of(inputs, rule);
    Assignment assignment = solve_assignment(costs, options);
    for (std::size_t source = 0; source < costs.rows(); ++source) {
        Element& image = assignment.column_of_row[source];
        if (image != unmatched && costs(source, image) == 0) {
            image = unmatched;
        }
    }
    // No cost is positive, so once one side's largest dual is 0, no dual of either side is
    // positive. A spare line sees to that; a square matrix needs a shift.
    bool const square = costs.rows() == costs.columns() && costs.rows() > 0;
    double const shift = square ? std::ranges::max(assignment.column_duals) : 0;
    return {.correspondence = std::move(assignment.column_of_row),
            .certificate = {negated(assignment.row_duals, -shift),
                            negated(assignment.column_duals, shift)}};
}

}  // namespace epitome::detail

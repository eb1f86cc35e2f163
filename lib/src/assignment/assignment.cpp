#include "epitome/assignment/assignment.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "assignment/candidates.hpp"
#include "assignment/solvers.hpp"
#include "core/transposed.hpp"

namespace epitome {
namespace {

/// Leaves room for sums along any path.
constexpr double max_cost = 1e300;

void check_costs(MatrixView<double> costs) {
    for (double const& cost : costs.values()) {
        if (!(std::abs(cost) <= max_cost) && cost != forbidden) [[unlikely]] {
            auto const at = static_cast<std::size_t>(&cost - costs.values().data());
            throw InputError(fmt::format(
                "the cost in row {}, column {} is {}; it must be a number of size at most {}, or "
                "infinity for a forbidden pair",
                at / costs.columns() + 1, at % costs.columns() + 1, cost, max_cost));
        }
    }
}

Assignment solve_wide(MatrixView<double> costs, AssignmentOptions const& options) {
    if (costs.rows() == 0) {
        return {.column_duals = std::vector<double>(costs.columns())};
    }
    auto solution = options.solver == AssignmentSolver::hungarian
                        ? detail::hungarian(costs, options.execution)
                        : detail::jonker_volgenant(costs, options.execution);
    if (!solution) {
        throw InputError("no assignment avoids all forbidden pairs");
    }
    solution->cost = 0;
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        solution->cost += costs(row, solution->column_of_row[row]);
    }
    return std::move(*solution);
}

Assignment solve_tall(MatrixView<double> costs, AssignmentOptions const& options) {
    Assignment solution = solve_wide(transposed(costs), options);
    auto const row_of_column =
        std::exchange(solution.column_of_row, std::vector(costs.rows(), no_partner));
    for (std::size_t column = 0; column < costs.columns(); ++column) {
        solution.column_of_row[row_of_column[column]] = static_cast<std::int32_t>(column);
    }
    std::swap(solution.row_duals, solution.column_duals);
    return solution;
}

}  // namespace

Assignment solve_assignment(MatrixView<double> costs, AssignmentOptions const& options) {
    check_costs(costs);
    return costs.rows() <= costs.columns() ? solve_wide(costs, options)
                                           : solve_tall(costs, options);
}

Assignment detail::solve_assignment(CostRows& costs, Guesses guesses, Execution const& execution) {
    double done = 0;
    if (costs.has_windows() && costs.rows() == costs.columns() &&
        costs.rows() >= fewest_rows_for_candidates) {
        done = 0.9;
        if (auto optimum = solve_on_candidates(costs, guesses, stage_of(execution, 0, done))) {
            return std::move(*optimum);
        }
    }
    double const built = done + (1 - done) / 3;
    return epitome::solve_assignment(costs.build(stage_of(execution, done, built)),
                                     {.execution = stage_of(execution, built, 1)});
}

}  // namespace epitome

#include "epitome/assignment/assignment.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "assignment/solvers.hpp"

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
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        solution->cost += costs(row, solution->column_of_row[row]);
    }
    return std::move(*solution);
}

Assignment solve_tall(MatrixView<double> costs, AssignmentOptions const& options) {
    Matrix<double> transposed(costs.columns(), costs.rows());
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        for (std::size_t column = 0; column < costs.columns(); ++column) {
            transposed(column, row) = costs(row, column);
        }
    }
    Assignment solution = solve_wide(transposed, options);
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

}  // namespace epitome

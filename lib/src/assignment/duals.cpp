/// What the duals of an assignment tell: that it is optimal, and which of its pairs are certain.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "assignment/exchange_graph.hpp"
#include "assignment/row_scans.hpp"
#include "epitome/assignment/assignment.hpp"

namespace epitome {
namespace {

constexpr double relative_rounding = 1e-12;

/// The slack that rounding can explain. Whole numbers have none, or less than a half, which is the
/// same for them.
double tolerance_of(MatrixView<double> costs, Assignment const& assignment) {
    auto const of_rows = detail::summarise_row(assignment.row_duals);
    auto const of_columns = detail::summarise_row(assignment.column_duals);
    double const largest_dual = std::max(of_rows.largest, of_columns.largest);
    // No optimum needs duals beyond the cost of a path, so larger ones earn no more tolerance.
    double const longest_path = static_cast<double>(costs.rows() + costs.columns());
    bool is_whole = of_rows.is_whole && of_columns.is_whole && largest_dual < 0x1p52;
    double earned = 0;
    for (std::size_t row = 0;
         row < costs.rows() &&
         (earned < largest_dual || (is_whole && relative_rounding * earned >= 0.5));
         ++row) {
        auto const summary = detail::summarise_row(costs.row(row));
        is_whole = is_whole && summary.is_whole;
        earned = std::clamp(longest_path * summary.largest, earned, largest_dual);
    }
    return is_whole && relative_rounding * earned >= 0.5 ? 0 : relative_rounding * earned;
}

double slack(MatrixView<double> costs, Assignment const& assignment, std::size_t row,
             std::size_t column) {
    return costs(row, column) - (assignment.row_duals[row] + assignment.column_duals[column]);
}

/// Whether the assignment has the matrix's shape, and gives each line of the shorter side its own.
bool is_complete(MatrixView<double> costs, Assignment const& assignment) {
    if (assignment.column_of_row.size() != costs.rows() ||
        assignment.row_duals.size() != costs.rows() ||
        assignment.column_duals.size() != costs.columns()) {
        return false;
    }
    std::vector<bool> taken(costs.columns());
    std::size_t pairs = 0;
    for (std::int32_t const column : assignment.column_of_row) {
        if (column != no_partner) {
            if (static_cast<std::size_t>(column) >= costs.columns() || taken[column]) {
                return false;
            }
            taken[column] = true;
            ++pairs;
        }
    }
    return pairs == std::min(costs.rows(), costs.columns());
}

/// On a side with spare lines, no dual may be positive, and a spare line's must be 0.
bool spare_lines_are_free(MatrixView<double> costs, Assignment const& assignment,
                          double tolerance) {
    if (costs.rows() == costs.columns()) {
        return true;
    }
    bool const tall = costs.rows() > costs.columns();
    auto const& duals = tall ? assignment.row_duals : assignment.column_duals;
    std::vector<bool> used(duals.size());
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        if (std::int32_t const column = assignment.column_of_row[row]; column != no_partner) {
            used[tall ? row : column] = true;
        }
    }
    for (std::size_t line = 0; line < duals.size(); ++line) {
        if (!((used[line] ? duals[line] : std::abs(duals[line])) <= tolerance)) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool verify_assignment(MatrixView<double> costs, Assignment const& assignment) {
    if (!is_complete(costs, assignment)) {
        return false;
    }
    double const tolerance = tolerance_of(costs, assignment);
    double total = 0;
    double total_size = 0;
    std::vector<std::int32_t> tight;
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        detail::find_tight_columns(costs.row(row), assignment.row_duals[row],
                                   assignment.column_duals.data(), -tolerance, tight);
        for (std::int32_t const column : tight) {
            if (!(slack(costs, assignment, row, column) >= -tolerance)) {
                return false;
            }
        }
        if (std::int32_t const column = assignment.column_of_row[row]; column != no_partner) {
            if (slack(costs, assignment, row, column) > tolerance) {
                return false;
            }
            total += costs(row, column);
            total_size += std::abs(costs(row, column));
        }
    }
    return std::abs(total - assignment.cost) <= relative_rounding * total_size &&
           spare_lines_are_free(costs, assignment, tolerance);
}

std::vector<bool> certain_pairs(MatrixView<double> costs, Assignment const& optimum) {
    if (!is_complete(costs, optimum)) {
        throw InputError("the assignment does not fit the cost matrix");
    }
    double const tolerance = tolerance_of(costs, optimum);
    detail::ExchangeGraph graph(optimum.column_of_row, costs.columns());
    std::vector<std::int32_t> tight;
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        detail::find_tight_columns(costs.row(row), optimum.row_duals[row],
                                   optimum.column_duals.data(), tolerance, tight);
        graph.add_row(tight, costs.rows() > costs.columns() && optimum.row_duals[row] >= -tolerance,
                      costs.columns() > costs.rows() &&
                          optimum.column_duals[optimum.column_of_row[row]] >= -tolerance);
    }
    return std::move(graph).certain_rows();
}

}  // namespace epitome

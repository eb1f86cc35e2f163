/// What the duals of an assignment tell: that it is optimal, and which of its pairs are certain.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "assignment/cost_rows.hpp"
#include "assignment/exchange_graph.hpp"
#include "assignment/row_scans.hpp"

namespace epitome {
namespace {

constexpr double relative_rounding = 1e-12;

/// The slack that rounding can explain. Whole numbers have none, or less than a half, which is the
/// same for them.
double tolerance_of(detail::CostRows& costs, Assignment const& assignment) {
    bool is_whole = true;
    auto const largest_of = [&](std::span<double const> values) {
        double largest = 0;
        for (double const value : values) {
            is_whole = is_whole && value == std::floor(value);
            largest = std::max(largest, value == forbidden ? 0 : std::abs(value));
        }
        return largest;
    };
    double const largest_dual =
        std::max(largest_of(assignment.row_duals), largest_of(assignment.column_duals));
    // No optimum needs duals beyond the cost of a path, so larger ones earn no more tolerance.
    auto const longest_path = static_cast<double>(costs.rows() + costs.columns());
    is_whole = is_whole && largest_dual < 0x1p52;
    double earned = 0;
    for (std::size_t row = 0;
         row < costs.rows() &&
         (earned < largest_dual || (is_whole && relative_rounding * earned >= 0.5));
         ++row) {
        earned = std::clamp(longest_path * largest_of(costs.run(row, forbidden).costs), earned,
                            largest_dual);
    }
    return is_whole && relative_rounding * earned >= 0.5 ? 0 : relative_rounding * earned;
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
bool spare_lines_are_free(Assignment const& assignment, double tolerance) {
    if (assignment.row_duals.size() == assignment.column_duals.size()) {
        return true;
    }
    bool const tall = assignment.row_duals.size() > assignment.column_duals.size();
    auto const& duals = tall ? assignment.row_duals : assignment.column_duals;
    std::vector<bool> used(duals.size());
    for (std::size_t row = 0; row < assignment.row_duals.size(); ++row) {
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

detail::AssignmentAudit detail::audit_assignment(CostRows& costs, Assignment const& assignment) {
    auto const& [column_of_row, cost, row_duals, column_duals] = assignment;
    double const tolerance = tolerance_of(costs, assignment);
    double const greatest_dual = column_duals.empty() ? 0 : std::ranges::max(column_duals);
    AssignmentAudit audit = {spare_lines_are_free(assignment, tolerance), {}, tolerance};
    ExchangeGraph graph(column_of_row, costs.columns());
    double total = 0;
    double total_size = 0;
    std::vector<std::int32_t> tight;
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        auto const [first, run] = costs.run(row, row_duals[row] + greatest_dual + 2 * tolerance);
        find_tight_columns(run, row_duals[row], column_duals.data() + first, tolerance, tight);
        std::int32_t const own = column_of_row[row];
        bool is_own_tight = own == no_partner;
        for (std::int32_t& column : tight) {
            double const paid = run[column];
            column += static_cast<std::int32_t>(first);
            audit.is_proved &= paid - (row_duals[row] + column_duals[column]) >= -tolerance;
            audit.tight.add(column);
            if (column == own) {
                is_own_tight = true;
                total += paid;
                total_size += std::abs(paid);
            }
        }
        audit.is_proved &= is_own_tight;
        audit.tight.end_row();
        graph.add_row(tight, costs.rows() > costs.columns() && row_duals[row] >= -tolerance,
                      costs.columns() > costs.rows() && column_duals[own] >= -tolerance);
    }
    audit.is_proved &= std::abs(total - cost) <= relative_rounding * total_size;
    audit.certain = std::move(graph).certain_rows();
    return audit;
}

bool verify_assignment(MatrixView<double> costs, Assignment const& assignment) {
    detail::CostRows rows(costs);
    return is_complete(costs, assignment) && detail::audit_assignment(rows, assignment).is_proved;
}

std::vector<bool> certain_pairs(MatrixView<double> costs, Assignment const& optimum) {
    if (!is_complete(costs, optimum)) {
        throw InputError("the assignment does not fit the cost matrix");
    }
    detail::CostRows rows(costs);
    return detail::audit_assignment(rows, optimum).certain;
}

}  // namespace epitome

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

struct Magnitude {
    double largest = 0;
    bool integral = true;

    void add(std::span<double const> values) {
        auto const summary = detail::summarise_row(values);
        largest = std::max(largest, summary.largest);
        integral = integral && summary.is_whole;
    }
};

/// The slack that rounding can explain.
double tolerance_of(MatrixView<double> costs, Assignment const& assignment) {
    Magnitude of_costs;
    Magnitude of_duals;
    of_costs.add(costs.values());
    of_duals.add(assignment.row_duals);
    of_duals.add(assignment.column_duals);
    if (of_costs.integral && of_duals.integral && of_duals.largest < 0x1p52) {
        return 0;
    }
    // No optimum needs duals beyond the cost of a path, so larger ones earn no more tolerance.
    double const longest_path = static_cast<double>(costs.rows() + costs.columns());
    return relative_rounding * std::min(of_duals.largest, longest_path * of_costs.largest);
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
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        for (std::size_t column = 0; column < costs.columns(); ++column) {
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
        tight.clear();
        for (std::size_t column = 0; column < costs.columns(); ++column) {
            if (slack(costs, optimum, row, column) <= tolerance) {
                tight.push_back(static_cast<std::int32_t>(column));
            }
        }
        graph.add_row(tight, costs.rows() > costs.columns() && optimum.row_duals[row] >= -tolerance,
                      costs.columns() > costs.rows() &&
                          optimum.column_duals[optimum.column_of_row[row]] >= -tolerance);
    }
    return std::move(graph).certain_rows();
}

}  // namespace epitome

/// A linear program that grows, solved by the dual simplex method of COIN-OR's Clp.
///
/// It minimises a cost over bounded columns, and each row keeps a sum at or above a number. No
/// other file sees Clp.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "ranking/kemeny/work.hpp"

class ClpSimplex;

namespace epitome::detail {

class LinearProgram {
public:
    struct Column {
        double cost;
        double low;
        double high;
    };

    struct Row {
        std::vector<int> columns;
        std::vector<double> factors;
        double least;
    };

    enum class Outcome { solved, infeasible, stopped };

    LinearProgram();
    ~LinearProgram();

    [[nodiscard]] Column const& column(int index) const { return columns_[index]; }

    /// Returns the column's index. It starts at its low end, unless its cost is negative.
    int add(Column column);
    void add(Row row);

    void set_range(int column, double low, double high);

    /// Removes the rows that the last solution did not need.
    void drop_slack_rows();

    /// Starts from the last solution. It may end as `solved` as soon as `bound()` is above
    /// `enough`.
    [[nodiscard]] Outcome solve(double enough, Work& work);

    /// Per column, its value in the last solution.
    [[nodiscard]] std::span<double const> values() const { return values_; }

    /// No feasible point costs less. It is summed here from the solver's duals, and is true
    /// whatever they are, so it does not rest on the solver's tolerances.
    [[nodiscard]] double bound() const { return bound_; }

private:
    void pass_on_additions();
    void run_solver(double limit, Work& work);
    void read_solution();

    std::unique_ptr<ClpSimplex> solver_;
    std::vector<Column> columns_;
    std::vector<Row> rows_;
    std::vector<double> values_;
    double bound_ = 0;
};

}  // namespace epitome::detail

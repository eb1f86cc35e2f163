/// The Hungarian method with slacks: grow a tree of tight pairs from each row in turn, and shift
/// the duals by the least slack whenever it is stuck.
#include <utility>
#include <vector>

#include "assignment/solvers.hpp"

namespace epitome::detail {
namespace {

class Hungarian {
public:
    explicit Hungarian(MatrixView<double> costs)
        : costs_(costs),
          solution_{.column_of_row = std::vector(costs.rows(), no_partner),
                    .row_duals = std::vector<double>(costs.rows()),
                    .column_duals = std::vector<double>(costs.columns())},
          row_of_column_(costs.columns(), no_partner),
          parent_(costs.columns()) {}

    /// Returns false if `root` and the rows before it cannot all have a column.
    bool add_row(std::int32_t root) {
        slack_.assign(costs_.columns(), forbidden);
        in_tree_.assign(costs_.columns(), false);
        std::int32_t column = no_partner;
        for (auto row = root; row != no_partner; row = row_of_column_[column]) {
            column = tightest_column_after_adding(row);
            if (column == no_partner) {
                return false;
            }
            shift_duals(root, slack_[column]);
            in_tree_[column] = true;
        }
        flip_path(column, parent_, solution_.column_of_row, row_of_column_);
        return true;
    }

    [[nodiscard]] Assignment take_solution() { return std::move(solution_); }

private:
    std::int32_t tightest_column_after_adding(std::int32_t row) {
        std::int32_t tightest = no_partner;
        double least = forbidden;
        for (std::size_t column = 0; column < costs_.columns(); ++column) {
            if (in_tree_[column]) {
                continue;
            }
            double const slack =
                costs_(row, column) - solution_.row_duals[row] - solution_.column_duals[column];
            if (slack < slack_[column]) {
                slack_[column] = slack;
                parent_[column] = row;
            }
            if (slack_[column] < least) {
                least = slack_[column];
                tightest = static_cast<std::int32_t>(column);
            }
        }
        return tightest;
    }

    void shift_duals(std::int32_t root, double step) {
        solution_.row_duals[root] += step;
        for (std::size_t column = 0; column < costs_.columns(); ++column) {
            if (in_tree_[column]) {
                solution_.row_duals[row_of_column_[column]] += step;
                solution_.column_duals[column] -= step;
            } else {
                slack_[column] -= step;
            }
        }
    }

    MatrixView<double> costs_;
    Assignment solution_;
    std::vector<std::int32_t> row_of_column_;
    std::vector<std::int64_t> parent_;
    std::vector<double> slack_;
    std::vector<bool> in_tree_;
};

}  // namespace

std::optional<Assignment> hungarian(MatrixView<double> costs, Execution const& execution) {
    Hungarian solver(costs);
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        if (!solver.add_row(static_cast<std::int32_t>(row))) {
            return std::nullopt;
        }
        report_progress(execution,
                        static_cast<double>(row + 1) / static_cast<double>(costs.rows()));
    }
    return solver.take_solution();
}

}  // namespace epitome::detail

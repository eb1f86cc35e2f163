/// The Hungarian method with slacks: grow a tree of tight pairs from each row in turn, and shift
/// the duals by the least slack whenever it is stuck.
#include <vector>

#include "assignment/solvers.hpp"

namespace epitome::detail {

std::optional<Assignment> hungarian(MatrixView<double> costs, Execution const& execution) {
    Assignment solution = {.column_of_row = std::vector(costs.rows(), no_partner),
                           .row_duals = std::vector<double>(costs.rows()),
                           .column_duals = std::vector<double>(costs.columns())};
    auto& [column_of_row, cost, row_duals, column_duals] = solution;
    std::vector row_of_column(costs.columns(), no_partner);
    std::vector<std::int64_t> parent(costs.columns());
    std::vector<double> slacks;
    std::vector<bool> in_tree;
    for (std::int32_t root = 0; root < std::ssize(column_of_row); ++root) {
        slacks.assign(costs.columns(), forbidden);
        in_tree.assign(costs.columns(), false);
        std::int32_t tightest = no_partner;
        for (auto row = root; row != no_partner; row = row_of_column[tightest]) {
            double step = forbidden;
            for (std::int32_t column = 0; column < std::ssize(slacks); ++column) {
                double const slack = costs(row, column) - row_duals[row] - column_duals[column];
                if (!in_tree[column] && slack < slacks[column]) {
                    slacks[column] = slack;
                    parent[column] = row;
                }
                if (!in_tree[column] && slacks[column] < step) {
                    step = slacks[column];
                    tightest = column;
                }
            }
            if (step == forbidden) {
                return std::nullopt;
            }
            row_duals[root] += step;
            for (std::size_t column = 0; column < costs.columns(); ++column) {
                if (in_tree[column]) {
                    row_duals[row_of_column[column]] += step;
                    column_duals[column] -= step;
                } else {
                    slacks[column] -= step;
                }
            }
            in_tree[tightest] = true;
        }
        flip_path(tightest, parent, column_of_row, row_of_column);
        report_progress(execution, (root + 1.0) / static_cast<double>(costs.rows()));
    }
    return solution;
}

}  // namespace epitome::detail

#include "assignment/cost_rows.hpp"

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"

namespace epitome::detail {

double CostRows::at(std::size_t row, std::size_t column) const {
    if (matrix_.rows() > 0) {
        return matrix_(row, column);
    }
    double cost = 0;
    functions_.fill(row, column, {&cost, 1});
    return cost;
}

CostRows::Run CostRows::run(std::size_t row, double most) {
    auto const [first, end] = has_windows() ? functions_.window(row, most) : Window{0, columns()};
    computed_ += end - first;
    if (functions_.fill_matrix && computed_ > functions_.rows_like_matrix * columns()) {
        build({});
    }
    if (matrix_.rows() > 0) {
        return {first, matrix_.row(row).subspan(first, end - first)};
    }
    scratch_.resize(columns());
    auto const costs = std::span(scratch_).first(end - first);
    functions_.fill(row, first, costs);
    return {first, costs};
}

MatrixView<double> CostRows::build(Execution const& execution) {
    if (matrix_.rows() == 0) {
        std::vector<double> cells;
        reserve_large(cells, rows() * columns());
        cells.resize(rows() * columns());
        built_ = {std::move(cells), rows(), columns()};
        if (functions_.fill_matrix) {
            functions_.fill_matrix(built_);
        } else {
            parallel_for(rows(), execution,
                         [&](std::size_t row, int) { functions_.fill(row, 0, built_.row(row)); });
        }
        matrix_ = built_;
    }
    return matrix_;
}

}  // namespace epitome::detail

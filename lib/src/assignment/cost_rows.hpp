/// An assignment's costs, read a part of a row at a time, so that a matrix need not be built.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "epitome/assignment/assignment.hpp"

namespace epitome::detail {

/// The columns from `first` up to `end`.
struct Window {
    std::size_t first;
    std::size_t end;
};

/// How to compute costs that `solve_assignment` would accept.
struct CostFunctions {
    std::size_t rows = 0;
    std::size_t columns = 0;
    /// Sets a row's costs from a first column on. Several threads may call it at once.
    std::function<void(std::size_t row, std::size_t first, std::span<double>)> fill = {};
    /// If set, gives columns outside of which the row costs more than `most`.
    std::function<Window(std::size_t row, double most)> window = {};
    /// If set, fills the matrix in about the time that `fill` takes for `rows_like_matrix` rows.
    /// It is called once so many have been computed.
    std::function<void(Matrix<double>&)> fill_matrix = {};
    std::size_t rows_like_matrix = 0;
};

class CostRows {
public:
    /// Neighbouring costs of a row. They last until the next call of `run`.
    struct Run {
        std::size_t first;
        std::span<double const> costs;
    };

    explicit CostRows(MatrixView<double> ready)
        : functions_{ready.rows(), ready.columns()}, matrix_(ready) {}
    explicit CostRows(CostFunctions functions) : functions_(std::move(functions)) {}

    [[nodiscard]] std::size_t rows() const { return functions_.rows; }
    [[nodiscard]] std::size_t columns() const { return functions_.columns; }
    [[nodiscard]] bool has_windows() const { return functions_.window != nullptr; }

    [[nodiscard]] double at(std::size_t row, std::size_t column) const;
    /// It has all the row's costs that are at most `most`.
    [[nodiscard]] Run run(std::size_t row, double most);
    /// Builds the matrix at once if `fill_matrix` would come to do so.
    void expect_many_passes() { functions_.rows_like_matrix = 0; }
    /// Builds the matrix, unless it is there.
    MatrixView<double> build(Execution const& execution);

private:
    CostFunctions functions_;
    Matrix<double> built_;
    MatrixView<double> matrix_;
    std::vector<double> scratch_;
    std::size_t computed_ = 0;
};

/// Each gives every row a column of its own.
using Guesses = std::span<std::vector<std::int32_t> const>;

/// As the public one. With windows, a large square problem is solved on few of its pairs, of which
/// the guesses are the first.
[[nodiscard]] Assignment solve_assignment(CostRows& costs, Guesses guesses,
                                          Execution const& execution);

/// What one pass over the costs tells of an assignment and its duals.
struct AssignmentAudit {
    bool is_proved = false;          ///< As by `verify_assignment`.
    std::vector<bool> certain = {};  ///< As by `certain_pairs`.
    double tolerance = 0;            ///< The slack that rounding can explain.
    /// Per row, the rising columns that cost just the sum of their two duals.
    Ragged<std::int32_t> tight = {};
};

/// The assignment must have the shape of the costs.
[[nodiscard]] AssignmentAudit audit_assignment(CostRows& costs, Assignment const& assignment);

}  // namespace epitome::detail

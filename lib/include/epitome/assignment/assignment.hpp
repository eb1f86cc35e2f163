/// The dense linear assignment problem: give each row its own column, at the least total cost.
///
/// Where there are more rows than columns, each column gets its own row instead. With s the
/// shorter side and l the longer, time is O(s² l) at worst. Integer costs are solved exactly while
/// their sums stay under 2⁵³, other costs up to rounding. Ties fall the same way on every machine.
///
/// Jonker and Volgenant (1987); Kuhn (1955) and Munkres (1957).
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome {

/// The cost of a pair that no assignment may use.
inline constexpr double forbidden = std::numeric_limits<double>::infinity();

/// The column of a row that has none.
inline constexpr std::int32_t no_partner = -1;

enum class AssignmentSolver {
    jonker_volgenant,  ///< Vectorised shortest augmenting paths.
    hungarian,         ///< The plain textbook method, as a reference.
};

struct AssignmentOptions {
    AssignmentSolver solver = AssignmentSolver::jonker_volgenant;
    Execution execution = {};  ///< For progress; the solvers use one thread.
};

struct Assignment {
    std::vector<std::int32_t> column_of_row;
    double cost = 0;

    /// The proof: no pair costs less than the sum of its two duals, and each chosen pair costs just
    /// that. On the longer side, if any, no dual is positive and those of the spare lines are 0.
    std::vector<double> row_duals;
    std::vector<double> column_duals;
};

/// Throws InputError if a cost is NaN, or other than `forbidden` and above 10³⁰⁰ in size, or if
/// every assignment needs a forbidden pair.
[[nodiscard]] Assignment solve_assignment(MatrixView<double> costs,
                                          AssignmentOptions const& options = {});

/// Whether the duals prove `assignment` optimal: exactly for integer costs, else up to rounding.
[[nodiscard]] bool verify_assignment(MatrixView<double> costs, Assignment const& assignment);

/// Per row, whether every optimal assignment gives it the same column as `optimum` does. Costs
/// that differ only by rounding count as tied. Time is linear in the matrix.
[[nodiscard]] std::vector<bool> certain_pairs(MatrixView<double> costs, Assignment const& optimum);

}  // namespace epitome

/// Branch and cut over an `OrderModel`.
///
/// The linear program holds only the clauses that were found broken, and the variables in those.
/// Each other variable takes the value that its cost favours. The tree is searched depth first.
/// Costs are in the model's units, and counted from the anchor's.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "ranking/kemeny/cycle_bound.hpp"
#include "ranking/kemeny/linear_program.hpp"

namespace epitome::detail {

class BranchAndCut {
public:
    /// Only orders that cost at most `ceiling` are of interest. The reduced costs of `start` then
    /// settle most variables, and its clauses are the first rows. `model` must outlive the search.
    BranchAndCut(OrderModel const& model, CycleBound const& start, Weight ceiling);

    /// Is shown an order near each solution of the linear program, which is that solution if it is
    /// whole. Returns the ceiling from then on, which must not rise.
    using Visitor = std::function<Weight(WeakOrder)>;

    /// Returns a number that no order costs less than, unless it costs more than the last ceiling.
    /// The search was complete if that number is above the last ceiling itself.
    [[nodiscard]] double search(Visitor const& visit, Work& work);

private:
    /// A part of the tree that is still to search. It sets one more variable than its parent.
    struct Node {
        std::size_t depth;
        int column;
        double value;
        double bound;
    };

    enum class Verdict { closed, branch, stopped };

    int column_of(std::size_t variable);
    bool add_row(Clause const& clause);
    Verdict cut(Node& node, Visitor const& visit, Work& work);
    [[nodiscard]] std::optional<Verdict> add_broken_clauses(Work& work);
    [[nodiscard]] int branching_column() const;

    OrderModel const& model_;
    RelaxedOrder relaxed_;
    LinearProgram program_;
    std::vector<int> columns_;            ///< Per variable: its column, `absent` or `settled`.
    std::vector<std::size_t> variables_;  ///< Per column.
    std::vector<float> values_;           ///< Per variable.
    Weight outside_cost_ = 0;             ///< Of the variables that have no column.
    Weight ceiling_;
};

}  // namespace epitome::detail

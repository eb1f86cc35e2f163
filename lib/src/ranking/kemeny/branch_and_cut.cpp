#include "ranking/kemeny/branch_and_cut.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace epitome::detail {
namespace {

constexpr int absent = -1;
constexpr int settled = -2;
constexpr double no_order = std::numeric_limits<double>::infinity();

}  // namespace

BranchAndCut::BranchAndCut(OrderModel const& model, CycleBound const& start, Weight ceiling)
    : model_(model),
      relaxed_(model),
      columns_(model.costs().size(), absent),
      values_(model.costs().size()),
      ceiling_(ceiling) {
    double const room = std::max(0.0, static_cast<double>(ceiling) - start.bound());
    for (std::size_t variable = 0; variable < values_.size(); ++variable) {
        double const reduced_cost = start.reduced_costs()[variable];
        bool const is_settled = std::abs(reduced_cost) > room;
        columns_[variable] = is_settled ? settled : absent;
        if (is_settled ? reduced_cost < 0 : model.costs()[variable] < 0) {
            values_[variable] = 1;
            outside_cost_ += model.costs()[variable];
        }
    }
    // A clause that the settled variables break is found again by the first search.
    for (auto const& loaded : start.clauses()) {
        add_row(loaded.clause);
    }
}

int BranchAndCut::column_of(std::size_t variable) {
    if (columns_[variable] == absent) {
        std::int32_t const cost = model_.costs()[variable];
        outside_cost_ -= values_[variable] > 0 ? cost : 0;
        columns_[variable] = program_.add(LinearProgram::Column{static_cast<double>(cost), 0, 1});
        variables_.push_back(variable);
    }
    return columns_[variable];
}

// Returns false if the settled variables break the clause.
bool BranchAndCut::add_row(Clause const& clause) {
    auto const is_settled = [&](Literal literal) {
        return columns_[variable_of(literal)] == settled;
    };
    auto const is_true = [&](Literal literal) {
        return is_settled(literal) && (values_[variable_of(literal)] > 0) == (sign_of(literal) > 0);
    };
    if (bool const holds = std::ranges::any_of(clause, is_true);
        holds || std::ranges::all_of(clause, is_settled)) {
        return holds;
    }
    LinearProgram::Row row = {.least = 1};
    for (Literal const literal : clause) {
        if (!is_settled(literal)) {
            row.columns.push_back(column_of(variable_of(literal)));
            row.factors.push_back(sign_of(literal));
            row.least -= sign_of(literal) < 0 ? 1 : 0;
        }
    }
    program_.add(std::move(row));
    return true;
}

double BranchAndCut::search(Visitor const& visit, Work& work) {
    std::vector<Node> open = {{0, absent, 0, -no_order}};
    std::vector<int> path;  // The columns that are set, from the root down.
    auto const climb_to = [&](std::size_t depth) {
        for (; path.size() > depth; path.pop_back()) {
            program_.set_range(path.back(), 0, 1);
        }
    };
    while (!open.empty()) {
        Node node = open.back();
        if (node.column != absent) {
            climb_to(node.depth - 1);
            path.push_back(node.column);
            program_.set_range(node.column, node.value, node.value);
        }
        Verdict const verdict = cut(node, visit, work);
        int const column = verdict == Verdict::branch ? branching_column() : absent;
        if (verdict != Verdict::closed && column == absent) {
            open.back() = node;
            break;
        }
        open.pop_back();
        if (verdict == Verdict::branch) {
            double const nearer = std::round(program_.values()[column]);
            open.push_back({node.depth + 1, column, 1 - nearer, node.bound});
            open.push_back({node.depth + 1, column, nearer, node.bound});
        }
    }
    climb_to(0);
    return open.empty() ? no_order : std::ranges::min(open, {}, &Node::bound).bound;
}

// Solves the node's program, and adds broken clauses until there are none.
BranchAndCut::Verdict BranchAndCut::cut(Node& node, Visitor const& visit, Work& work) {
    auto const is_closed = [&] { return node.bound > static_cast<double>(ceiling_); };
    while (!is_closed()) {
        double const enough = static_cast<double>(ceiling_) - static_cast<double>(outside_cost_);
        auto const outcome =
            work.spent() ? LinearProgram::Outcome::stopped : program_.solve(enough, work);
        if (outcome != LinearProgram::Outcome::solved) {
            return outcome == LinearProgram::Outcome::stopped ? Verdict::stopped : Verdict::closed;
        }
        double const bound = program_.bound() + static_cast<double>(outside_cost_);
        // Rows go only when the bound has risen, so that the same ones cannot return for ever.
        bool const has_risen = bound > node.bound + 1e-3;
        node.bound = std::max(node.bound, bound);
        if (is_closed()) {
            break;
        }
        for (std::size_t column = 0; column < variables_.size(); ++column) {
            values_[variables_[column]] = static_cast<float>(program_.values()[column]);
        }
        relaxed_.assign(values_, work);
        ceiling_ = visit(relaxed_.rounded());
        if (is_closed()) {
            break;
        }
        if (has_risen && node.depth == 0) {
            program_.drop_slack_rows();
        }
        if (auto const verdict = add_broken_clauses(work)) {
            return *verdict;
        }
    }
    return Verdict::closed;
}

// Returns a verdict unless there are new rows to solve for.
std::optional<BranchAndCut::Verdict> BranchAndCut::add_broken_clauses(Work& work) {
    // Many broken clauses share a variable, and to mend one mends most of them.
    constexpr std::uint8_t most_a_variable = 2;
    std::vector<std::uint8_t> uses(values_.size());
    std::vector<Clause> broken;
    auto const is_used_up = [&](Literal literal) {
        return uses[variable_of(literal)] >= most_a_variable;
    };
    auto const take = [&](Clause clause) {
        work.add(20);
        if (std::ranges::none_of(clause, is_used_up)) {
            for (Literal const literal : clause) {
                uses[variable_of(literal)] += columns_[variable_of(literal)] != settled ? 1 : 0;
            }
            std::ranges::sort(clause);
            broken.push_back(clause);
        }
        return true;
    };
    if (!relaxed_.find_broken(take, work)) {
        return Verdict::stopped;
    }
    std::ranges::sort(broken);
    broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
    for (Clause const& clause : broken) {
        if (!add_row(clause)) {
            return Verdict::closed;
        }
    }
    return broken.empty() ? std::optional(Verdict::branch) : std::nullopt;
}

// The column that is farthest from whole, with some regard to its cost. There is none only where
// rounding hides whether the node is closed.
int BranchAndCut::branching_column() const {
    int best = absent;
    double best_score = 0;
    for (int column = 0; std::cmp_less(column, program_.values().size()); ++column) {
        double const value = program_.values()[column];
        double const fraction = std::min(value, 1 - value);
        double const score = fraction * fraction * (1 + std::abs(program_.column(column).cost));
        if (fraction > 1e-6 && score > best_score) {
            best_score = score;
            best = column;
        }
    }
    return best;
}

}  // namespace epitome::detail

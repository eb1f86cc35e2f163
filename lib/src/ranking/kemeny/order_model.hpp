/// The cheapest order as a problem in variables that are 0 or 1.
///
/// There is a variable for each pair of items, or one for each direction if the votes have ties. It
/// is 1 where an order departs from a given one, the anchor. So the anchor is all zeros and costs
/// nothing, and near it all sums stay small. Values make an order just if they satisfy the clauses
/// "if a is before c, then a is before b or b is before c" and "a and b are not each before the
/// other". Without ties these forbid the 3-cycles (Grötschel, Jünger and Reinelt, 1984).
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "ranking/kemeny/pair_votes.hpp"
#include "ranking/kemeny/work.hpp"

namespace epitome::detail {

/// Twice a variable's number, plus 1 for its negation. A negation is true of the anchor.
using Literal = std::uint32_t;

/// One of its literals must be true. In the relaxation, their values must sum to 1 or more.
using Clause = std::array<Literal, 3>;

/// The literal of variable 0, which is never true. It fills a clause of two.
inline constexpr Literal never = 0;

[[nodiscard]] inline std::size_t variable_of(Literal literal) {
    return literal / 2;
}

[[nodiscard]] inline Literal negation(Literal literal) {
    return literal ^ 1U;
}

/// With it a clause reads: the sum of sign × variable is at least `least_sum`.
[[nodiscard]] inline int sign_of(Literal literal) {
    return 1 - 2 * static_cast<int>(literal % 2);
}

[[nodiscard]] inline int least_sum(Clause const& clause) {
    return 1 - static_cast<int>(clause[0] % 2 + clause[1] % 2 + clause[2] % 2);
}

class OrderModel {
public:
    /// `votes` must outlive the model.
    OrderModel(PairVotes const& votes, WeakOrder anchor);

    [[nodiscard]] PairVotes const& votes() const { return votes_; }
    [[nodiscard]] WeakOrder const& anchor() const { return anchor_; }
    [[nodiscard]] std::size_t size() const { return anchor_.size(); }

    /// Per variable, its cost in units. Every order costs a whole number of them.
    [[nodiscard]] std::span<std::int32_t const> costs() const { return costs_; }
    /// The half votes in a unit.
    [[nodiscard]] Weight unit() const { return unit_; }
    /// In half votes.
    [[nodiscard]] Weight anchor_cost() const { return anchor_cost_; }
    /// What an order costs more than the anchor, in units.
    [[nodiscard]] Weight cost(WeakOrder const& order) const {
        return (votes_.cost(order) - anchor_cost_) / unit_;
    }

    /// That the item at place a of the anchor comes strictly before that at place b.
    [[nodiscard]] Literal before(std::size_t a, std::size_t b) const {
        std::size_t const later = std::max(a, b);
        std::size_t const pair = later * (later - 1) / 2 + std::min(a, b);
        std::size_t const variable = 1 + (votes_.has_ties() ? 2 * pair + (a > b ? 1 : 0) : pair);
        return static_cast<Literal>(2 * variable + (levels_[a] < levels_[b] ? 1 : 0));
    }

    /// Places a and b for which `before(a, b)` is a literal of the variable.
    [[nodiscard]] std::pair<std::size_t, std::size_t> places_of(std::size_t variable) const;

    /// Calls `visit` with the other two literals of each clause that has `literal`, for as long as
    /// it returns true.
    template <class Visit>
    void for_each_clause_with(Literal literal, Visit const& visit) const {
        auto [a, b] = places_of(variable_of(literal));
        bool is_negated = literal != before(a, b);
        if (!votes_.has_ties() && !std::exchange(is_negated, true)) {
            std::swap(a, b);
        }
        bool goes_on = !votes_.has_ties() || !is_negated || visit(negation(before(b, a)), never);
        for (std::size_t c = 0; goes_on && c < size(); ++c) {
            goes_on = c == a || c == b ||
                      (is_negated ? visit(before(a, c), before(c, b))
                                  : visit(negation(before(a, c)), before(b, c)) &&
                                        visit(negation(before(c, b)), before(c, a)));
        }
    }

private:
    PairVotes const& votes_;
    WeakOrder anchor_;
    Weight anchor_cost_;
    std::vector<std::size_t> levels_;  ///< Per place, where its group begins.
    std::vector<std::int32_t> costs_;
    Weight unit_ = 1;
};

/// Values from 0 to 1 for a model's variables, laid out for a quick look at all clauses.
class RelaxedOrder {
public:
    /// `model` must outlive it.
    explicit RelaxedOrder(OrderModel const& model);

    /// Takes a value for each variable.
    void assign(std::span<float const> values, Work& work);

    /// Offers the clauses that fall short by more than a thousandth. They come in runs that share a
    /// pair, and `take` returns whether it wants more of the run. Returns whether it got through.
    bool find_broken(std::function<bool(Clause const&)> const& take, Work& work) const;

    /// An order near the values. It is theirs if they are an order's.
    [[nodiscard]] WeakOrder rounded() const;

    /// The values as votes, under which the cheapest order is the one that is nearest to them.
    [[nodiscard]] PairVotes as_votes() const;

private:
    void find_broken_cycles(std::size_t a, std::size_t b,
                            std::function<bool(Clause const&)> const& take) const;
    void find_broken_with_ties(std::size_t a, std::size_t b,
                               std::function<bool(Clause const&)> const& take) const;

    OrderModel const& model_;
    Matrix<std::int16_t> before_;  ///< The values of the model's `before`, in fixed point.
    Matrix<std::int16_t> after_;   ///< Its transpose.
};

}  // namespace epitome::detail

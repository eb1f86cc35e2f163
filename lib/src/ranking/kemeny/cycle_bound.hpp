/// A quick lower bound: the least cost of each pair, and what the majorities' cycles add to it.
///
/// Give each clause a load y ≥ 0, and take y × sign off the cost of each of its variables. No order
/// then costs less than the sum of the loads × `least_sum` and of the reduced costs that are
/// negative. Any loads give a true bound. Good ones come from coordinate steps on the dual of the
/// linear relaxation, with a proximal term that draws the relaxed order towards where it last was.
/// Where an order solves the relaxation, the bound ends by meeting its cost.
#pragma once

#include <vector>

#include "ranking/kemeny/order_model.hpp"

namespace epitome::detail {

struct LoadedClause {
    Clause clause;
    float load = 0;
};

/// What rounding may have added to a bound whose terms sum to `magnitude` in size.
[[nodiscard]] inline double rounding_in_bound(double magnitude) {
    return 1e-7 + 1e-12 * magnitude;
}

/// Costs are in the model's units, and counted from the anchor's.
class CycleBound {
public:
    /// `model` must outlive it. Memory is quadratic in the items, and the clauses are capped.
    explicit CycleBound(OrderModel const& model);

    /// Loads the clauses that the relaxed order breaks, and adjusts all loads a few times.
    void improve(Work& work);

    /// No order costs less. It need not rise with every call of `improve`.
    [[nodiscard]] double bound() const { return bound_; }

    /// An order costs at least `bound()`, plus the size of the reduced cost of each variable that
    /// is 1 where that is positive, or 0 where it is negative.
    [[nodiscard]] std::span<double const> reduced_costs() const { return reduced_costs_; }

    [[nodiscard]] std::span<LoadedClause const> clauses() const { return clauses_; }
    [[nodiscard]] double load_of(LoadedClause const& loaded) const {
        return stiffness_ * loaded.load;
    }

    /// As it was before the last `improve`.
    [[nodiscard]] RelaxedOrder const& relaxed() const { return relaxed_; }

private:
    [[nodiscard]] float shortfall(Clause const& clause) const;
    void adjust(LoadedClause& loaded);
    void merge_copies(std::size_t first_new);
    void recentre();

    OrderModel const& model_;
    RelaxedOrder relaxed_;
    double stiffness_;  ///< How strongly the relaxed order is drawn. Loads are multiples of it.
    /// Per variable, its relaxed value before that is clamped to lie from 0 to 1.
    std::vector<float> values_;
    std::vector<double> reduced_costs_;
    std::vector<LoadedClause> clauses_;
    double bound_ = 0;
};

}  // namespace epitome::detail

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "epitome/core/random.hpp"
#include "ranking/kemeny/cycle_bound.hpp"

namespace epitome::detail {

/// One strong component on its way to a proof: the best order so far, and a bound on its cost. Each
/// stage does nothing once the two meet.
class Component {
public:
    /// `start` orders some items of `whole`.
    Component(PairVotes const& whole, WeakOrder start, std::uint64_t seed);
    Component(Component const&) = delete;
    Component& operator=(Component const&) = delete;

    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] Weight gap() const { return cost_ - bound_; }
    [[nodiscard]] Weight bound() const { return bound_; }

    /// In the numbers of the whole.
    [[nodiscard]] WeakOrder order() const;

    void search_briefly(Work& work);
    void raise_bound(Work& work);
    void search_at_length(Work& work);
    void branch_and_cut(Work& work);

private:
    void round_relaxed_order(Work& work);
    void search_from(WeakOrder order, int patience, Work& work);
    void accept_bound(double units);
    [[nodiscard]] Weight cost_in_units() const;

    std::vector<Element> items_;
    PairVotes votes_;
    WeakOrder order_;
    Weight cost_ = 0;
    Weight bound_;
    Random random_;
    std::optional<OrderModel> model_;
    std::optional<CycleBound> cycles_;
};

}  // namespace epitome::detail

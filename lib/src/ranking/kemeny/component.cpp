#include "ranking/kemeny/component.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ranking/kemeny/branch_and_cut.hpp"
#include "ranking/kemeny/search.hpp"

namespace epitome::detail {

Component::Component(PairVotes const& whole, WeakOrder start, std::uint64_t seed)
    : items_(number_by_place(start)),
      votes_(whole.among(items_)),
      order_(std::move(start)),
      bound_(votes_.least_cost()),
      random_(seed) {
    std::ranges::for_each(order_, [&](Place& place) { place.tied &= votes_.has_ties(); });
    cost_ = votes_.cost(order_);
}

WeakOrder Component::order() const {
    WeakOrder order = order_;
    restore_numbers(order, items_);
    return order;
}

void Component::search_briefly(Work& work) {
    constexpr int patience = 2;
    cost_ += search(votes_, order_, patience, gap(), random_, work);
}

void Component::search_at_length(Work& work) {
    constexpr int patience = 30;
    constexpr int restarts = 10;
    for (int i = 0; cycles_ && i < restarts && gap() > 0 && !work.spent(); ++i) {
        round_relaxed_order(work);
    }
    cost_ += search(votes_, order_, patience, gap(), random_, work);
}

// It gives up when, at its recent pace, the gap would stay open for long.
void Component::raise_bound(Work& work) {
    constexpr int rounds_a_look = 5;
    constexpr double least_share_gained = 0.02;
    if (gap() == 0 || work.spent()) {
        return;
    }
    if (!model_) {
        cycles_.emplace(model_.emplace(votes_, order_));
    }
    double best = cycles_->bound();
    for (double gain = HUGE_VAL;
         gap() > 0 && !work.spent() &&
         gain > least_share_gained * (static_cast<double>(cost_in_units() - 1) - best);) {
        double const before = best;
        for (int round = 0; round < rounds_a_look && gap() > 0 && !work.spent(); ++round) {
            cycles_->improve(work);
            accept_bound(cycles_->bound());
            best = std::max(best, cycles_->bound());
        }
        gain = best - before;
        if (gap() > 0 && !work.spent()) {
            round_relaxed_order(work);
        }
    }
}

void Component::branch_and_cut(Work& work) {
    if (gap() == 0 || !cycles_ || work.spent()) {
        return;
    }
    // The first solution takes about a pivot for each row, and a pivot some steps for each row.
    constexpr double steps_a_row_squared = 20;
    constexpr double most_rows = 100'000;
    auto const rows = static_cast<double>(cycles_->clauses().size());
    if (rows > most_rows || steps_a_row_squared * rows * rows > work.left()) {
        return;
    }
    BranchAndCut tree(*model_, *cycles_, cost_in_units() - 1);
    auto const visit = [&](WeakOrder order) {
        search_from(std::move(order), 0, work);
        return cost_in_units() - 1;
    };
    accept_bound(tree.search(visit, work));
}

// To sort by the relaxed positions is crude where the votes leave many pairs free.
void Component::round_relaxed_order(Work& work) {
    constexpr int patience = 6;
    WeakOrder order = cycles_->relaxed().rounded();
    descend(cycles_->relaxed().as_votes(), order, random_, work);
    work.add(5 * size() * size());
    search_from(std::move(order), patience, work);
}

void Component::search_from(WeakOrder order, int patience, Work& work) {
    descend(votes_, order, random_, work);
    Weight cost = votes_.cost(order);
    cost += search(votes_, order, patience, cost - bound_, random_, work);
    if (cost < cost_) {
        cost_ = cost;
        order_ = std::move(order);
    }
}

Weight Component::cost_in_units() const {
    return (cost_ - model_->anchor_cost()) / model_->unit();
}

void Component::accept_bound(double units) {
    double const whole = std::min(std::ceil(units), static_cast<double>(cost_in_units()));
    if (std::isfinite(whole)) {
        bound_ =
            std::max(bound_, model_->anchor_cost() + static_cast<Weight>(whole) * model_->unit());
    }
}

}  // namespace epitome::detail

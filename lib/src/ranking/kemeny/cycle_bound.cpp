#include "ranking/kemeny/cycle_bound.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace epitome::detail {
namespace {

constexpr std::size_t most_clauses = 2'000'000;

/// In proportion to the mean size of the costs that are not 0.
double stiffness_for(std::span<std::int32_t const> costs) {
    Weight sum = 0;
    Weight count = 0;
    for (std::int32_t const cost : costs) {
        sum += std::abs(cost);
        count += cost != 0 ? 1 : 0;
    }
    return count == 0 ? 1 : static_cast<double>(sum) / static_cast<double>(count) * 0.25;
}

float clamped(float value) {
    return std::min(std::max(value, 0.0F), 1.0F);
}

}  // namespace

CycleBound::CycleBound(OrderModel const& model)
    : model_(model),
      relaxed_(model),
      stiffness_(stiffness_for(model.costs())),
      values_(model.costs().size()),
      reduced_costs_(model.costs().size()) {
    recentre();
}

void CycleBound::improve(Work& work) {
    constexpr int sweeps = 10;
    constexpr float least_shortfall_loaded = 1e-3F;
    constexpr std::size_t steps_an_adjustment = 12;
    relaxed_.assign(values_, work);
    std::size_t const known = clauses_.size();
    auto const take = [&](Clause clause) {
        work.add(2 * steps_an_adjustment);
        if (shortfall(clause) > least_shortfall_loaded && clauses_.size() < most_clauses) {
            std::ranges::sort(clause, std::greater());
            adjust(clauses_.emplace_back(LoadedClause{clause}));
            work.add(10 * steps_an_adjustment);
        }
        return clauses_.size() < most_clauses;
    };
    relaxed_.find_broken(take, work);
    merge_copies(known);
    for (int i = 0; i < sweeps && !work.spent(); ++i) {
        std::ranges::for_each(clauses_, [&](LoadedClause& loaded) { adjust(loaded); });
        work.add(steps_an_adjustment * clauses_.size());
    }
    std::erase_if(clauses_, [](LoadedClause const& loaded) { return loaded.load == 0; });
    recentre();
    work.add(steps_an_adjustment * clauses_.size() + 4 * values_.size());
}

float CycleBound::shortfall(Clause const& clause) const {
    auto missing = static_cast<float>(least_sum(clause));
    for (Literal const literal : clause) {
        missing -= static_cast<float>(sign_of(literal)) * clamped(values_[variable_of(literal)]);
    }
    return missing;
}

// A third of the shortfall would just remove it; to overshoot converges sooner.
void CycleBound::adjust(LoadedClause& loaded) {
    float const step = std::max(-loaded.load, shortfall(loaded.clause) / 2);
    loaded.load += step;
    for (Literal const literal : loaded.clause) {
        values_[variable_of(literal)] += static_cast<float>(sign_of(literal)) * step;
    }
}

void CycleBound::merge_copies(std::size_t first_new) {
    auto const middle = clauses_.begin() + static_cast<std::ptrdiff_t>(first_new);
    std::ranges::stable_sort(middle, clauses_.end(), {}, &LoadedClause::clause);
    std::ranges::inplace_merge(clauses_, middle, {}, &LoadedClause::clause);
    std::size_t kept = 0;
    for (auto const& loaded : clauses_) {
        if (kept > 0 && clauses_[kept - 1].clause == loaded.clause) {
            clauses_[kept - 1].load += loaded.load;
        } else {
            clauses_[kept++] = loaded;
        }
    }
    clauses_.resize(kept);
}

// The bound is summed afresh from the loads, so the rounding of the steps cannot make it false.
void CycleBound::recentre() {
    std::ranges::copy(model_.costs(), reduced_costs_.begin());
    double sum = 0;
    double magnitude = 0;
    for (auto const& [clause, share] : clauses_) {
        double const load = stiffness_ * share;
        sum += load * least_sum(clause);
        magnitude += load;
        for (Literal const literal : clause) {
            reduced_costs_[variable_of(literal)] -= sign_of(literal) * load;
        }
    }
    reduced_costs_[variable_of(never)] = 1e30;
    double const softness = 1 / stiffness_;
    for (std::size_t variable = 0; variable < values_.size(); ++variable) {
        sum += std::min(0.0, reduced_costs_[variable]);
        values_[variable] =
            clamped(values_[variable]) - static_cast<float>(reduced_costs_[variable] * softness);
    }
    bound_ = sum - rounding_in_bound(magnitude - sum);
}

}  // namespace epitome::detail

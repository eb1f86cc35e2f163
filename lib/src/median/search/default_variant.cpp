#include <algorithm>
#include <iterator>
#include <memory>

#include "core/parallel.hpp"
#include "median/search/variants.hpp"

namespace epitome::detail {
namespace {

struct Effort {
    std::size_t population;
    Persistence persistence;
};

constexpr std::size_t largest_population = 10;

/// Where a descent is dear, fewer are made. It depends on the inputs, never on the clock.
Effort effort_for(LocalSearch const& moves) {
    double const pass_cost = moves.pass_cost();
    if (pass_cost <= 5e3 && moves.has_deep_traps()) {
        return {largest_population, {.iterations = 200, .idle_iterations = 40}};
    }
    if (pass_cost <= 1e5) {
        return {largest_population,
                {.iterations = 100, .idle_iterations = moves.has_deep_traps() ? 20 : 6}};
    }
    if (pass_cost <= 5e6) {
        return {4, {.iterations = 20, .idle_iterations = 3}};
    }
    return {2, {.iterations = 5, .idle_iterations = 1}};
}

class Search {
public:
    Search(Objective const& objective, EvolutionaryOptions const& options, Budget& budget)
        : objective_(objective), options_(options), budget_(budget), random_(options.seed) {}

    /// Takes the best inputs.
    Member run(Population inputs) {
        population_ = std::move(inputs);
        std::vector<Correspondence> starts = objective_.starts(budget_.execution());
        for (auto& start : starts) {
            population_.push_back({objective_.sod(start), std::move(start)});
        }
        std::ranges::stable_sort(population_, {}, &Member::sod);
        if (budget_.spent() || population_.front().sod <= options_.sod_threshold.value_or(0)) {
            return std::move(population_.front());
        }
        moves_ = objective_.local_search(budget_.execution());
        effort_ = effort_for(*moves_);
        population_.resize(std::min(population_.size(), effort_.population));
        // Only the best start stays as it is, in case the time runs out at once.
        Population first = population_;
        population_.resize(1);
        admit(std::move(first));
        for (Stopping stopping{options_, effort_.persistence, budget_};
             !stopping.reached(population_.front().sod);) {
            admit(breed());
        }
        return std::move(population_.front());
    }

private:
    /// The children's SODs are not yet known.
    Population breed() {
        Population children;
        for (auto const& [first, second] :
             pair_members(population_, objective_, Pairing::farthest, budget_.execution())) {
            auto const& a = population_[first].images;
            auto const& b = population_[second].images;
            for (auto& mean : objective_.weighted_means(a, b, options_.omega, random_)) {
                if (mean != a && mean != b) {
                    children.push_back({.images = std::move(mean)});
                }
            }
        }
        for (std::size_t i = 0; i < effort_.population; ++i) {
            children.push_back(population_[i % population_.size()]);
            moves_->mutate(children.back().images, random_);
        }
        return children;
    }

    /// Descends from each child, and drops those for which no time was left.
    void descend(Population& children) {
        constexpr double not_reached = -1;
        std::uint64_t const key = random_.bits();
        parallel_for(children.size(), budget_.execution(), [&](std::size_t i, int) {
            Member& child = children[i];
            child.sod = not_reached;
            if (!budget_.spent()) {
                Random random(derive_key(key, i));
                moves_->descend(child.images, random, budget_);
                child.sod = objective_.sod(child.images);
            }
        });
        std::erase_if(children, [](Member const& child) { return child.sod == not_reached; });
    }

    void admit(Population children) {
        descend(children);
        Correspondence elite = population_.front().images;
        for (std::size_t i = 0; i < children.size() && !budget_.spent(); ++i) {
            moves_->absorb(elite, children[i].images);
        }
        if (elite != population_.front().images) {
            children.push_back({objective_.sod(elite), std::move(elite)});
        }
        // Children go first, so that the population drifts among equally good members.
        std::ranges::move(population_, std::back_inserter(children));
        std::ranges::stable_sort(children, {}, &Member::sod);
        population_.clear();
        for (auto& child : children) {
            if (population_.size() < effort_.population &&
                std::ranges::find(population_, child.images, &Member::images) ==
                    population_.end()) {
                population_.push_back(std::move(child));
            }
        }
    }

    Objective const& objective_;
    EvolutionaryOptions const& options_;
    Budget& budget_;
    Random random_;
    std::unique_ptr<LocalSearch> moves_;
    Effort effort_ = {};
    Population population_;
};

}  // namespace

Evolved evolve_with_local_search(Objective const& objective, EvolutionaryOptions const& options,
                                 Budget& budget) {
    auto inputs = best_inputs(objective, largest_population, Copies::dropped, budget.execution());
    double const set_median_sod = inputs.front().sod;
    return {Search(objective, options, budget).run(std::move(inputs)), set_median_sod};
}

}  // namespace epitome::detail

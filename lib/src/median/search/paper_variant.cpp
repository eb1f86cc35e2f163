#include <algorithm>
#include <iterator>

#include "core/parallel.hpp"
#include "median/search/variants.hpp"

namespace epitome::detail {
namespace {

/// The pairing is cubic in the population.
constexpr std::size_t most_members_paired = 1000;

constexpr Persistence paper_persistence = {.iterations = 100, .idle_iterations = 3};

Population offspring(Population const& population, Objective const& objective, int omega,
                     std::uint64_t key, Budget& budget) {
    auto const pairs = pair_members(population, objective, Pairing::nearest, budget.execution());
    std::vector<Population> families(pairs.size());
    parallel_for(pairs.size(), budget.execution(), [&](std::size_t i, int) {
        if (budget.spent()) {
            return;
        }
        Random random(derive_key(key, i));
        for (auto& mean :
             objective.weighted_means(population[pairs[i].first].images,
                                      population[pairs[i].second].images, omega, random)) {
            families[i].push_back({objective.sod(mean), std::move(mean)});
        }
    });
    Population children;
    for (auto& family : families) {
        std::ranges::move(family, std::back_inserter(children));
    }
    return children;
}

}  // namespace

Evolved evolve_as_in_paper(Objective const& objective, EvolutionaryOptions const& options,
                           Budget& budget) {
    auto population = best_inputs(objective, most_members_paired, Copies::kept, budget.execution());
    double const set_median_sod = population.front().sod;
    std::size_t const size = population.size();
    Random keys(options.seed);
    for (Stopping stopping{options, paper_persistence, budget};
         !stopping.reached(population.front().sod);) {
        std::ranges::move(offspring(population, objective, options.omega, keys.bits(), budget),
                          std::back_inserter(population));
        std::ranges::stable_sort(population, {}, &Member::sod);
        population.resize(size);
    }
    return {std::move(population.front()), set_median_sod};
}

}  // namespace epitome::detail

#include "median/search/population.hpp"

#include <algorithm>

namespace epitome::detail {

Population best_inputs(Objective const& objective, std::size_t count, Copies copies,
                       Execution const& execution) {
    auto const sods = objective.input_sods(execution);
    std::vector<std::size_t> ranking(objective.order().begin(), objective.order().end());
    std::ranges::stable_sort(ranking, {}, [&](std::size_t k) { return sods[k]; });
    Population population;
    for (std::size_t i = 0; i < ranking.size() && population.size() < count; ++i) {
        auto input = objective.input(ranking[i]);
        if (copies == Copies::kept || i == 0 || input != population.back().images) {
            population.push_back({sods[ranking[i]], std::move(input)});
        }
    }
    return population;
}

std::vector<std::pair<std::size_t, std::size_t>> pair_members(Population const& population,
                                                              Objective const& objective,
                                                              Pairing pairing,
                                                              Execution const& execution) {
    Matrix<Element> rows(population.size(), objective.inputs().sources());
    for (std::size_t i = 0; i < population.size(); ++i) {
        std::ranges::copy(population[i].images, rows.row(i).begin());
    }
    return pair_up(objective.distance_matrix(rows, execution), pairing, execution);
}

bool Stopping::reached(double sod) {
    if (options.on_iteration) {
        options.on_iteration(sod);
    }
    if (iterations_done > 0) {
        double const gain = last_sod - sod;
        if (options.min_gain && gain < *options.min_gain) {
            return true;
        }
        idle_iterations = gain > rounding_tolerance * sod ? 0 : idle_iterations + 1;
    }
    int const limit = options.iterations.value_or(persistence.iterations);
    if (iterations_done >= limit || sod <= options.sod_threshold.value_or(0) ||
        (!options.iterations && idle_iterations >= persistence.idle_iterations)) {
        return true;
    }
    budget.advance_to(static_cast<double>(iterations_done++) / limit);
    last_sod = sod;
    return budget.spent();
}

}  // namespace epitome::detail

/// What both variants of the Evolutionary method are made of.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/evolutionary_options.hpp"
#include "median/search/objective.hpp"
#include "median/search/pairing.hpp"

namespace epitome::detail {

struct Member {
    double sod = 0;  ///< To the inputs.
    Correspondence images;
};

/// By rising SOD.
using Population = std::vector<Member>;

enum class Copies { kept, dropped };

/// The inputs of least SOD, at most `count`; of equally good ones, the lexicographically least.
[[nodiscard]] Population best_inputs(Objective const& objective, std::size_t count, Copies copies,
                                     Execution const& execution);

[[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pair_members(
    Population const& population, Objective const& objective, Pairing pairing,
    Execution const& execution);

/// How long a search goes on when the options do not count its iterations.
struct Persistence {
    int iterations;
    int idle_iterations;  ///< In a row, with no gain.
};

/// The paper's three stopping rules, and the time limit.
struct Stopping {
    /// Ask before each iteration, with the least SOD so far.
    [[nodiscard]] bool reached(double sod);

    EvolutionaryOptions const& options;
    Persistence persistence;
    Budget& budget;
    int iterations_done = 0;
    int idle_iterations = 0;
    double last_sod = 0;
};

}  // namespace epitome::detail

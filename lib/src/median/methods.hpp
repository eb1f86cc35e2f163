/// The median methods, over any distance.
///
/// Each fills `correspondence`, `sod`, `lower_bound`, `optimal`, `set_median_sod`, `seconds` and,
/// as far as it knows them, `certain`.
#pragma once

#include <optional>

#include "epitome/assignment/assignment.hpp"
#include "epitome/median/hamming.hpp"
#include "epitome/median/median.hpp"
#include "epitome/median/registry.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

struct MedianTask {
    Objective const& objective;
    std::optional<Sides> hamming;  ///< Set if the distance is one of Hamming's.
    bool exact_is_quick;           ///< Whether the exact median may serve as the lower bound.
    /// Whether a bound above the SOD is the data's doing and no fault of ours: a user's distance
    /// may be no metric, and real costs may differ in size by more digits than a double has.
    bool bound_may_fail;
    MedianOptions const& options;
    Execution const& execution;  ///< In place of that of the options.
    double seconds_to_bind;      ///< What the objective took to build.
    bool takes_any_ranks;  ///< Whether an answer is a rank for each item, of which only the order
                           ///< counts.
};

/// Throws InputError if one is out of range.
void check_evolutionary_options(EvolutionaryOptions const& options);

[[nodiscard]] MedianResult run_minimisation(MedianTask const& task);
/// Under a Hamming distance, by a dense assignment if there is a `solver`.
[[nodiscard]] MedianResult minimise_hamming(MedianTask const& task,
                                            std::optional<AssignmentSolver> solver);
[[nodiscard]] MedianResult run_evolutionary(MedianTask const& task);
[[nodiscard]] MedianResult run_set_median(MedianTask const& task);

/// Runs a program's own method. Throws InputError if its answer is no correspondence.
[[nodiscard]] MedianResult run_added_method(MedianTask const& task, std::string const& name,
                                            MedianMethod const& method);

}  // namespace epitome::detail

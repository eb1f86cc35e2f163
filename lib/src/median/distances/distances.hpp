/// The distances, each bound to inputs that must outlive it. Each throws InputError, with the
/// cause, if its attributes or graphs are missing or do not fit. Footrule and Kendall take
/// permutations or rankings.
#pragma once

#include <memory>

#include "epitome/median/correspondence.hpp"
#include "epitome/median/distance.hpp"
#include "epitome/median/median.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

struct Binding {
    CorrespondenceSet const& inputs;
    MedianOptions const& options;
    Execution const& execution;  ///< For the binding alone, in place of that of the options.
    /// For footrule and kendall: if set, the inputs, of which `inputs` has only the weights.
    RankingSet const* rankings = nullptr;
};

using ObjectivePointer = std::unique_ptr<Objective const>;

[[nodiscard]] ObjectivePointer bind_hamming(Binding const& binding);
[[nodiscard]] ObjectivePointer bind_hamming_both(Binding const& binding);
[[nodiscard]] ObjectivePointer bind_footrule(Binding const& binding);
[[nodiscard]] ObjectivePointer bind_kendall(Binding const& binding);
[[nodiscard]] ObjectivePointer bind_attribute(Binding const& binding);
[[nodiscard]] ObjectivePointer bind_structure(Binding const& binding);

[[nodiscard]] ObjectivePointer bind_graph(Binding const& binding);
[[nodiscard]] ObjectivePointer bind_own(CorrespondenceSet const& inputs,
                                        DistanceFunctions const& functions);

}  // namespace epitome::detail

/// Methods and distances that a program adds to the built-in ones.
///
/// Once added, a name works wherever a built-in one does: in `MedianOptions`, in a job, and in the
/// configs that the program runs. Adding throws InputError if the name is taken.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "epitome/median/distance.hpp"
#include "epitome/median/median.hpp"

namespace epitome {

void add_median_method(std::string const& name, MedianMethod const& method);

/// What a distance asks of the data. Jobs and experiments go by these, never by its name.
struct DistanceTraits {
    bool needs_rankings = false;  ///< Every input must be a permutation.
    /// It depends on how far apart the positions in a ranking are, and not only on their order.
    bool measures_positions = false;
    bool needs_attributes = false;  ///< It reads `MedianOptions::attributes`.
    bool needs_graphs = false;      ///< It reads the graphs and `lambda` of `MedianOptions`.
    /// `ranking_median` has it too, for rankings with ties and unranked items.
    bool takes_any_rankings = false;
    /// It reads `MedianOptions::graphs`, with their attributes and the nodes that no input matches.
    bool compares_graphs = false;
};

/// Makes a distance for one median. It may keep references to both arguments, and throws InputError
/// if they do not suit it. distance.hpp says what a distance must do.
using DistanceFactory =
    std::function<DistanceFunctions(CorrespondenceSet const& inputs, MedianOptions const& options)>;

void add_distance(std::string name, DistanceFactory factory, DistanceTraits traits = {});

/// Throws InputError if there is no such distance.
[[nodiscard]] DistanceTraits traits_of_distance(std::string_view name);

}  // namespace epitome

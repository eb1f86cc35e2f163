/// The exact Hamming median of inputs that each match few of the sources.
///
/// It has the objectives of minimisation.hpp and the same auction, but takes time and memory by the
/// pairs, where a `CorrespondenceSet` has a cell for each input and source. Of several optima it
/// may choose another.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "epitome/median/median.hpp"
#include "epitome/median/minimisation.hpp"

namespace epitome::detail {

struct ListedSet {
    /// Each is one-to-one, and not all are permutations.
    std::span<std::vector<std::pair<Element, Element>> const> lists;
    std::span<Weight const> weights;
    std::size_t sources;
    std::size_t targets;
};

/// Every figure of the result but the method's name.
[[nodiscard]] MedianResult minimise_lists(ListedSet const& inputs,
                                          MinimisationOptions const& options);

/// Whether the options ask for `minimisation` under a Hamming distance. This and the next are
/// defined beside the registries, in median.cpp.
[[nodiscard]] bool takes_listed_inputs(MedianOptions const& options);

/// `median` for lists. The options must take them.
[[nodiscard]] MedianResult median_of_lists(ListedSet const& inputs, MedianOptions const& options);

}  // namespace epitome::detail

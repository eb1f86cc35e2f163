/// The Hamming distance between correspondences, and the figures that follow from counting votes.
#pragma once

#include <cstddef>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/median/correspondence.hpp"

namespace epitome {

/// Whose disagreements count. To be unmatched is an image like any other.
enum class Sides {
    sources,  ///< `hamming`: the sources whose images differ.
    both,     ///< `hamming-both`: those, and the targets whose preimages differ.
};

/// Throws InputError if the lengths differ.
[[nodiscard]] Weight hamming_distance(CorrespondenceView a, CorrespondenceView b,
                                      Sides sides = Sides::sources);

/// The distance between every two rows, each row being a correspondence.
[[nodiscard]] Matrix<Weight> hamming_matrix(MatrixView<Element> rows, Sides sides = Sides::sources,
                                            Execution const& execution = {});

/// The weighted sum of the distances from `candidate` to the inputs.
[[nodiscard]] Weight hamming_sod(CorrespondenceSet const& inputs, CorrespondenceView candidate,
                                 Sides sides = Sides::sources);

/// The SOD of each input, in O(N M) from the votes.
[[nodiscard]] std::vector<Weight> hamming_sods(CorrespondenceSet const& inputs,
                                               Sides sides = Sides::sources,
                                               Execution const& execution = {});

/// Per source, the weight of the inputs that have its pair in `candidate`; 0 if it is unmatched.
[[nodiscard]] std::vector<Weight> pair_votes(CorrespondenceSet const& inputs,
                                             CorrespondenceView candidate);

}  // namespace epitome

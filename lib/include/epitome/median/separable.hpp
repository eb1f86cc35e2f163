/// The exact median under any distance that is a sum over the sources, by one dense assignment.
///
/// Memory is 8 bytes for each pair of a source and a target, and time is cubic at worst. The result
/// does not depend on the order of the inputs. Of several optima it is one with the most votes.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/median/correspondence.hpp"

namespace epitome {

/// The most sources times targets that a dense median takes: 10,000 a side.
inline constexpr std::size_t max_dense_pairs = 100'000'000;

struct SeparableDistance {
    /// What one source adds to the distance if its two images are these. It must be finite.
    std::function<double(Element, Element)> between_images;

    /// If set, `between_images` also takes `unmatched`, and the median is the best of all
    /// correspondences. If not, inputs and median are permutations.
    bool allows_unmatched = true;
};

struct SeparableMedian {
    /// Where unmatched elements are allowed, it holds only pairs that lower the SOD.
    Correspondence correspondence;
    double sod = 0;
    bool optimal = false;       ///< Whether `verify_assignment` accepted the duals.
    std::vector<bool> certain;  ///< Per source, whether its pair is in every optimal median.
    double seconds = 0;         ///< Of costs and solver, without `optimal` and `certain`.
};

/// Throws InputError above `max_dense_pairs`, or if the distance does not fit the inputs.
[[nodiscard]] SeparableMedian separable_median(CorrespondenceSet const& inputs,
                                               SeparableDistance const& distance,
                                               Execution const& execution = {});

/// The median of permutations under Spearman's footrule, the sum of |a[i] − b[i]|.
[[nodiscard]] SeparableMedian footrule_median(CorrespondenceSet const& inputs,
                                              Execution const& execution = {});

}  // namespace epitome

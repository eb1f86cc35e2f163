/// The median of a `NumberedProblem`, in the user's own weights, with the figures that describe it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "epitome/median/detail/numbered_problem.hpp"
#include "epitome/median/distance.hpp"
#include "epitome/median/median.hpp"

namespace epitome::detail {

/// `median`, with the problem's attributes or graphs where the distance takes them. Under
/// `footrule` and `kendall` the targets' names are the positions, which may have gaps.
///
/// `min_votes`, the stopping rules and the result's sums of distances are in the user's weights.
/// `votes` stay whole numbers: divide them by `weight_scale`. Throws InputError if `min_votes`
/// exceeds the sum of the weights.
[[nodiscard]] MedianResult median_of(NumberedProblem const& problem, MedianOptions options);

/// The same under the caller's own distance.
[[nodiscard]] MedianResult median_of(NumberedProblem const& problem,
                                     DistanceFunctions const& distance, MedianOptions options);

/// Throws InputError if the problem has attributes or graphs that `distance` would not use.
void check_all_data_is_used(NamedProblem const& problem, std::string const& distance);

struct Accuracy {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
};

/// Of the pairs of `kept` and `dropped` together.
[[nodiscard]] Accuracy accuracy_of(CorrespondenceView kept, Reference const& truth,
                                   std::span<ElementPair const> dropped = {});

struct CorrespondenceReport {
    std::size_t pairs = 0;
    /// Against the reference, if there is one. An input is scored as it came, with the pairs that
    /// were dropped.
    std::optional<Accuracy> accuracy = {};
};

struct MedianReport {
    CorrespondenceReport median;
    std::vector<CorrespondenceReport> inputs;  ///< In the order of the problem's `origins`.
    Weight input_count = 0;                    ///< A row with a count counts that often.
    std::size_t dropped_pairs = 0;
    std::vector<std::string> warnings;  ///< Those that the median brings to light.
};

[[nodiscard]] MedianReport report_on(NumberedProblem const& problem, CorrespondenceView median);

}  // namespace epitome::detail

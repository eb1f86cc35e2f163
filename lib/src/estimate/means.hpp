/// A frame's means, estimated from a sample's answers, with 95% intervals.
///
/// The estimate is the sum of a model's predictions over the frame, plus the weighted sum of its
/// residuals in the sample (Särndal, Swensson and Wretman, 1992). So it is nearly unbiased however
/// poor the model is. It is also a weighted sum of the answers, and its variance follows from those
/// weights and the residuals that each cluster leaves when it is left out.
///
/// If answers are missing, a second model gives each row's chance of answering, and the weights are
/// divided by it. The estimate is then right if either model is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

struct Survey {
    // Of the frame. The lists may be empty.
    Points points = {};  ///< Centred.
    std::span<double const> sizes = {};
    std::span<std::int32_t const> clusters = {};

    // Of the drawn rows.
    std::span<std::size_t const> rows = {};
    std::span<double const> chances = {};
    MatrixView<double> outcomes = {};  ///< A row for each outcome. A missing answer is NaN in all.
    bool are_shares = false;           ///< Whether the outcomes can only be 0 or 1.

    /// Empty, or the subgroup of each row of the frame or, if that is not known, of each drawn row.
    std::span<std::int32_t const> subgroups = {};
    std::size_t subgroup_count = 0;
};

/// For the whole frame and then for each subgroup, the estimate of each outcome. At least one row
/// has answered.
[[nodiscard]] Matrix<Estimate> estimate_means(Survey const& survey, Execution const& execution);

}  // namespace epitome::detail

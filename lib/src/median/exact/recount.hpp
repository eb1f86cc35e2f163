/// The verifier's own count of the votes. It shares no code with the solver's tally and gains, so
/// that a fault in either is caught by the other.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/large_vector.hpp"
#include "epitome/median/minimisation.hpp"

namespace epitome::detail {

/// Goes through the sources a block at a time, with a source in each vector lane.
struct Recount {
    static constexpr std::size_t width = 16;
    using Lanes = std::array<std::int32_t, width>;

    /// A pair outside the median that gains at least its source's dual, by `excess` more.
    struct Contenders {
        std::size_t count = 0;
        LargeVector<std::int32_t> lanes;
        LargeVector<Element> targets;
        LargeVector<std::int32_t> excess;
    };

    /// The median must fit the inputs, and no dual may be negative.
    Recount(CorrespondenceSet const& all, ExactMedian const& claimed,
            MinimisationOptions const& options);

    /// Counts the block that starts at source `first`, and returns its size.
    std::size_t count_from(std::size_t first);

    /// By input, the gain of all its pairs so far, under the objective without `min_votes`.
    [[nodiscard]] std::span<Weight const> input_gains();

    CorrespondenceSet const& inputs;
    ExactMedian const& median;
    bool counts_both_sides;
    std::int32_t least_votes;  ///< 0 without `min_votes`.
    std::vector<std::int32_t> weights;
    LargeVector<std::int32_t> target_abstentions;  ///< Empty unless they count.

    // The block. Tables have a row for each input, padded to a multiple of four with weight 0.
    LargeVector<Element> images;
    LargeVector<std::int32_t> votes;
    LargeVector<std::int32_t> recent_gains;  ///< Added to `input_gains` before they can overflow.
    alignas(64) Lanes chosen = {};           ///< The median's images.
    alignas(64) Lanes source_duals = {};
    alignas(64) Lanes chosen_votes = {};
    alignas(64) Lanes chosen_gains = {};
    Contenders contenders;

private:
    void count_by_target();

    std::vector<std::int32_t> votes_by_target_;
    std::vector<Weight> input_gains_;
    Weight most_in_recent_gains_ = 0;
};

}  // namespace epitome::detail

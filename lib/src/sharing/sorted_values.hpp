/// The values at given places of a sorted list, which is spread over the ranks and never sorted.
///
/// Each pass over the values fixes 16 more bits of the answers, or fewer if many are asked for.
#pragma once

#include "sharing/bins.hpp"

namespace epitome::detail {

class SortedValues {
public:
    /// All entries of the list that have one value.
    struct Run {
        double value = 0;
        std::size_t first = 0;  ///< The place of the first, from 0.
        std::size_t count = 0;
    };

    /// Refers to the team of `streaming`.
    explicit SortedValues(Streaming const& streaming)
        : team_(streaming.team), values_(bins, side_budget(streaming), streaming) {}

    /// The value is not NaN.
    void add(double value);
    /// The run at each of these places, which do not fall, and are below the list's length.
    /// Collective.
    [[nodiscard]] std::vector<Run> at(std::span<std::size_t const> places) const;

private:
    /// The values are read a bin at a time.
    static constexpr std::size_t bins = 512;

    Team const& team_;
    Bins values_;
    std::size_t added_ = 0;
};

}  // namespace epitome::detail

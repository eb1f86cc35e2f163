#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/split/labels.hpp"
#include "epitome/table/encoding.hpp"

namespace epitome::detail {

/// Each part's sum of each standardised feature, and its count of each level that is kept as a
/// code. The sums are integers, and so do not depend on the order in which rows are added.
struct PartSums {
    /// Of `table`, here and below, only the features and the columns count.
    PartSums(EncodedTable const& table, std::size_t parts);

    /// `spreads` has the deviation of each feature in the points.
    void add(EncodedTable const& table, std::span<double const> spreads, Points points,
             LabelsView labels);

    /// The largest distance of a part's mean from the table's, in standard deviations.
    [[nodiscard]] double largest_gap(EncodedTable const& table,
                                     std::span<std::size_t const> sizes) const;

    std::vector<std::int64_t> sums;  ///< Part after part.
};

}  // namespace epitome::detail

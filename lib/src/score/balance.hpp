/// A split in the table's own terms: each part against the whole, column by column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/jobs/score_job.hpp"
#include "score/measures/shuffles.hpp"

namespace epitome::detail {

/// One entry a feature, in the order of the table's columns. No part may be empty.
[[nodiscard]] std::vector<FeatureBalance> balance_of(EncodedTable const& table, LabelsView labels);

/// Draws random splits, fewer the larger the table is, and fills in each `random_difference`.
[[nodiscard]] ChanceComparison compare_with_chance(EncodedTable const& table,
                                                   Shuffler const& shuffler,
                                                   ScoreOptions const& options,
                                                   std::span<FeatureBalance> balance);

/// The number of groups that have rows in more than one part.
[[nodiscard]] std::size_t count_crossing_groups(std::span<std::int32_t const> groups,
                                                LabelsView labels);

/// The most rows by which a part misses its share of a stratum.
[[nodiscard]] double largest_stratum_error(std::span<std::int32_t const> strata, LabelsView labels,
                                           std::span<std::size_t const> sizes);

}  // namespace epitome::detail

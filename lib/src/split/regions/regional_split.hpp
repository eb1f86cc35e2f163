/// The split of one region, and of a table in memory region by region.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "split/regions/regions.hpp"

namespace epitome::detail {

/// Nothing if there are no values.
template <class T>
std::vector<T> entries_at(std::span<T const> values, std::span<Row const> rows) {
    std::vector<T> entries(values.empty() ? 0 : rows.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i] = values[rows[i]];
    }
    return entries;
}

/// Some of a table's rows, in the table's order. A list is empty, or has an entry for each row.
struct RegionRows {
    Matrix<float> points;
    std::vector<std::int32_t> groups;  ///< In the order of their first rows.
    std::vector<std::int32_t> strata;
    std::vector<std::vector<double>> targets;

    /// The options for the whole table, made to refer to these rows.
    [[nodiscard]] SplitOptions adapt(SplitOptions options) const;
};

/// What the regions' labels add up to.
struct RegionCounts {
    std::vector<std::size_t> held;  ///< Rows by stratum and part.
    bool has_equal_chances = true;

    void merge(RegionCounts const& other);
};

/// Labels for about these `sizes`, of which some may be 0. They are exact without groups.
/// `counts` gains the region's rows.
[[nodiscard]] Labels split_region(RegionRows const& rows, std::size_t region,
                                  std::span<std::size_t const> sizes, SplitOptions const& options,
                                  RegionCounts& counts);

/// A split without its labels: the sizes, and a warning for each constraint that is missed.
[[nodiscard]] Split conclude_regions(RegionCounts const& counts, SplitOptions const& options);

/// Nothing unless the table `has_regions`.
[[nodiscard]] std::optional<Split> split_in_regions(Points points, SplitOptions const& options);

}  // namespace epitome::detail

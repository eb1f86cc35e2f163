/// Sets of rows that should go to different parts, such as the replicates of one sample.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "epitome/split/labels.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

using ApartSets = std::vector<std::vector<Row>>;

/// The rows of each code that several rows have, by rising code and row.
[[nodiscard]] ApartSets apart_sets(std::span<std::int32_t const> codes);

/// The sets that are in fewer parts than they have rows, and not in all parts.
[[nodiscard]] ApartSets crowded_sets(std::span<std::int32_t const> codes, LabelsView labels);

/// What messages call a row, and the set of a row. Without these, rows go by their numbers from 0.
struct ApartNames {
    std::function<std::string(Row)> of_row = {};
    std::function<std::string(Row)> of_set = {};
};

/// Names the rows that share a part in the first few crowded sets. Empty if there are none.
[[nodiscard]] std::string crowding_warning(std::span<std::int32_t const> codes,
                                           std::span<std::int32_t const> groups, LabelsView labels,
                                           ApartNames const& names = {});

}  // namespace epitome::detail

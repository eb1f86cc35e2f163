/// The step between surveying a table's columns and writing its points.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "table/typed_table.hpp"

namespace epitome::detail {

/// Throws InputError for a table that is empty or past the limits.
void check_table_size(std::size_t rows, std::size_t columns);

/// Whether each column is kept as codes under `Selection::keeps_level_codes`.
[[nodiscard]] std::vector<bool> columns_worth_coding(std::span<ColumnReport const> columns,
                                                     std::size_t rows);

/// Plans each encoder, and gives `encoded` its columns and features. Returns where each column's
/// features start.
[[nodiscard]] std::vector<std::size_t> plan_encoding(std::span<ColumnEncoder> encoders,
                                                     TypedTable const& table,
                                                     Selection const& selection,
                                                     EncodedTable& encoded,
                                                     std::vector<Message>& warnings);

}  // namespace epitome::detail

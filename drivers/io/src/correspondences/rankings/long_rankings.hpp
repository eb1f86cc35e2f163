/// Long tables of rankings, which have one item in each row, and perhaps the judge who ranks it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "correspondences/rankings/ranking_cells.hpp"

namespace epitome::io {

enum class Better { less, more };

/// The column's numbers, negated if more is better, with NaN for an unranked item.
[[nodiscard]] std::vector<double> ranks_in(CellTable const& table, std::size_t column,
                                           std::span<std::size_t const> rows, Better better,
                                           ReadingNotes& notes);

/// `numbers` is the column of the ranks or scores. Without one, the rows are in order, best first.
[[nodiscard]] Inputs read_long_rankings(CellTable const& table, Roles const& roles,
                                        std::optional<std::size_t> numbers, Better better,
                                        ReadingNotes& notes);

}  // namespace epitome::io

#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "epitome/table/table.hpp"

namespace epitome::detail {

/// Whether `cell`, read as `value`, is an integer that a double may have rounded.
[[nodiscard]] inline bool is_long_integer(std::string_view cell, double value) {
    return std::abs(value) >= 0x1p53 &&
           cell.find_first_not_of("+-0123456789") == std::string_view::npos;
}

/// How the cells of a column are read.
struct Convention {
    Column::Kind kind = Column::Kind::text;
    bool takes_second = false;  ///< Of a cell's `Readings`.
    std::string unit = {};

    /// NaN if the cell is missing, and nothing if it is a word. For numbers and dates.
    [[nodiscard]] std::optional<double> value_of(std::string_view cell) const;
};

/// Turns a text column into numbers or dates if all its levels spell such. If only most do, or
/// their spelling is ambiguous, it stays text and gets a fault or a warning. `copies` is empty, or
/// says for how many rows each of the column's stands.
Convention recognise_values(Column& column, CellOptions const& options,
                            std::span<std::size_t const> copies = {});

/// Makes missing the numbers that the options mark so, and with them any codes that they have.
void clear_marked_cells(Column& column, CellOptions const& options);

}  // namespace epitome::detail

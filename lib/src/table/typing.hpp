#pragma once

#include <cmath>
#include <string_view>

#include "epitome/table/table.hpp"

namespace epitome::detail {

/// Whether `cell`, read as `value`, is an integer that a double may have rounded.
[[nodiscard]] inline bool is_long_integer(std::string_view cell, double value) {
    return std::abs(value) >= 0x1p53 &&
           cell.find_first_not_of("+-0123456789") == std::string_view::npos;
}

/// Turns a text column into numbers or dates if all its levels spell such. If only most do, or
/// their spelling is ambiguous, it stays text and gets a fault or a warning.
void recognise_values(Column& column, CellOptions const& options);

}  // namespace epitome::detail

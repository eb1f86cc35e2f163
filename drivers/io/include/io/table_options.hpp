/// The words that commands and configs take for reading a table. Each throws InputError.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "epitome/split/table.hpp"

namespace epitome::io {

/// A single character, or comma, semicolon, tab or space.
[[nodiscard]] char parse_separator(std::string_view word);

/// point or comma, or the character itself.
[[nodiscard]] char parse_decimal_mark(std::string_view word);

/// day-first or month-first.
[[nodiscard]] CellOptions::DateOrder parse_date_order(std::string_view word);

/// COL=NUMBER.
[[nodiscard]] std::pair<std::string, double> parse_column_weight(std::string_view setting);

}  // namespace epitome::io

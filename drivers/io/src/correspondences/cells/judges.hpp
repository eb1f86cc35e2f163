#pragma once

#include <string>
#include <vector>

#include "io/cell_table.hpp"

namespace epitome::io {

/// Whose each row of a long table is.
struct Judges {
    std::vector<std::string> names;  ///< In the order of their first rows.
    std::vector<std::int32_t> of_row;
};

/// An empty cell continues the judge above it, as a spreadsheet saves merged cells so. The forms of
/// an accented name are one judge. Names that differ in case are two, with a warning.
[[nodiscard]] Judges judges_in(CellTable const& table, std::size_t column,
                               std::vector<Message>& warnings);

}  // namespace epitome::io

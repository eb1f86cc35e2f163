/// Users' text in the cells of a file that a spreadsheet may open.
#pragma once

#include <string>
#include <string_view>

namespace epitome::io {

/// With an apostrophe in front, if a spreadsheet would otherwise compute it as a formula.
[[nodiscard]] std::string inert(std::string const& text);

/// The cell as it must stand between `separator`s to be read back.
[[nodiscard]] std::string as_cell(std::string_view text, char separator);

}  // namespace epitome::io

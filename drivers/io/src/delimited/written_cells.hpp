/// Users' text in the cells of a file that a spreadsheet may open.
#pragma once

#include <string>
#include <string_view>

namespace epitome::io {

/// Whether a spreadsheet would compute the cell, once any apostrophes before it are gone.
[[nodiscard]] bool is_formula(std::string_view cell);

/// With an apostrophe in front if it `is_formula`.
[[nodiscard]] std::string guarded(std::string const& text);

/// The cell as it must stand between `separator`s to be read back.
[[nodiscard]] std::string as_cell(std::string_view text, char separator);

}  // namespace epitome::io

/// Finds the table in delimited text: its separator, its header, and what stands above it.
/// Only the first thousand records are looked at. docs/tables.md states the rules.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/table_file.hpp"

namespace epitome::io {

struct TextLayout {
    char separator = ',';
    char decimal = 0;  ///< 0 if no cell shows which it is.

    std::vector<std::string> names;  ///< Per column; "1", "2", ... without a header.
    /// A row may end after this many cells, as the later columns are unnamed and empty.
    std::size_t fewest_cells = 0;

    std::string_view header;  ///< With its line end; empty if there is none.
    std::string_view body;    ///< From the first data row to the end of the text.
    std::size_t body_line = 1;
    std::size_t expected_rows = 0;  ///< An estimate.

    std::vector<std::string> notes;
};

/// The result refers to `text`. Throws InputError if there is no data row.
[[nodiscard]] TextLayout find_layout(std::string_view text, std::string const& file,
                                     ReadOptions const& options);

}  // namespace epitome::io

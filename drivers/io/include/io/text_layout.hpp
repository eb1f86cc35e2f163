/// Finds the table in delimited text: its separator, its header, and what stands around it.
/// Its first thousand records and its last lines decide, as docs/reference/tables.md states.
#pragma once

#include <cstddef>
#include <map>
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
    bool pads_rows = false;  ///< Whether a row that ends sooner lacks only empty cells.

    std::string_view header;  ///< With its line end; empty if there is none.
    std::string_view body;    ///< From the first data row to the last.
    std::size_t body_line = 1;
    std::size_t expected_rows = 0;  ///< An estimate.

    std::vector<std::string> notes;
    std::vector<Message> warnings;
    /// By column, for those that are in use.
    std::map<std::size_t, std::string> column_warnings;
};

/// The result refers to `text`. Throws InputError if there is no data row.
[[nodiscard]] TextLayout find_layout(std::string_view text, std::string const& file,
                                     ReadOptions const& options);

}  // namespace epitome::io

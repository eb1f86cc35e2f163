/// Finds the table in delimited text: its separator, its header, and what stands around it.
///
/// Every reader of delimited text starts here. The text is judged by its first thousand records and
/// its last lines. docs/reference/tables.md states the rules.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/read_options.hpp"

namespace epitome::io {

/// What a caller knows about a table of names, such as a list of pairs or edges.
///
/// A table of measurements has a header unless its first row is plainly data. A row of names looks
/// just like a header, so here it is the header that needs evidence. Rows may also differ in
/// length, and any line that starts with '#' is a comment.
struct NameHints {
    using Row = std::span<std::string const>;  ///< Without the empty cells at its end.

    /// Whether the row calls its columns by words that the caller knows.
    std::function<bool(Row)> are_headings;
    /// Whether the row has the form of a row of data. Only such a row is skipped with a warning.
    std::function<bool(Row)> could_be_data;
    /// Whether the cell is a name that is known from elsewhere. Unset if there are none such.
    std::function<bool(std::string_view)> is_element = {};
    /// Whether the user's options apply to this file, so that a warning may suggest them.
    bool takes_options = false;
    /// Whether a line below the header is a row if it starts with a name such as #Book.
    bool names_may_start_with_hash = false;
};

/// A piece of a text, and the line on which it starts.
struct Passage {
    std::string_view text;
    std::size_t line = 1;
};

struct TextLayout {
    char separator = ',';
    char decimal = 0;  ///< 0 if no cell shows which it is.

    std::vector<std::string> names;  ///< Per column; "1", "2", ... without a header.
    /// A row may end after this many cells, as the later columns are unnamed and empty.
    std::size_t fewest_cells = 0;
    bool pads_rows = false;  ///< Whether a row that ends sooner lacks only empty cells.

    Passage above;   ///< Titles, comments and the header, unless the user has skipped them.
    Passage header;  ///< With its line end. The text is empty if there is no header.
    Passage body;    ///< From the first data row to the last.
    std::size_t expected_rows = 0;  ///< An estimate.

    std::vector<Message> notes;
    std::vector<Message> warnings;
    /// By column, a cell that may have a thousands point. It matters if the column is in use.
    std::map<std::size_t, std::string> doubtful_points;
};

/// The result refers to the text. Without `hints` the table holds measurements, and InputError is
/// thrown if it has no row of data.
[[nodiscard]] TextLayout find_layout(Passage text, std::string const& file,
                                     ReadOptions const& options, NameHints const* hints = nullptr);

/// Says that `cell`, such as 1.234, has two readings, and how to choose.
[[nodiscard]] Message doubt_about_point(std::string_view cell);

}  // namespace epitome::io

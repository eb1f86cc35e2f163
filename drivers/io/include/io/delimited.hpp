/// Splits CSV, TSV and the like into records and cells.
///
/// Follows RFC 4180, and takes what people also write: any separator, lines ending in LF, CRLF or
/// CR, blanks around a cell, and quotes inside a cell that is not quoted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace epitome::io {

/// It may also start a later line, where files were joined end to end.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Record {
    /// Without quotes and outer blanks. They lie in the text, unless the record `has_copies`.
    std::vector<std::string_view> cells;
    std::size_t line = 0;       ///< Where the record starts, counted from 1.
    std::size_t last_line = 0;  ///< A later one if a quoted cell holds a line end.
    std::string_view bytes;     ///< The record as it stands in the text, with its line end.

    bool has_copies = false;  ///< Then its cells are valid only until the reader's next call.

    [[nodiscard]] bool is_blank() const {
        return std::ranges::all_of(cells, &std::string_view::empty);
    }

    /// A line of just "", which is how a table of one column shows a missing cell.
    [[nodiscard]] bool is_quoted_gap() const {
        return cells.size() == 1 && cells.front().empty() && bytes.find('"') != bytes.npos;
    }
};

class DelimitedReader {
public:
    /// `text` must outlive the reader. The separator ' ' stands for any run of blanks.
    /// `file` and `first_line` serve messages.
    DelimitedReader(std::string_view text, char separator, std::string file,
                    std::size_t first_line = 1);

    /// Reads the next record, or returns false at the end. Empty lines are passed over, but not
    /// those with a separator or quotes. Throws InputError at a quote that is not closed.
    bool next(Record& record);

private:
    bool next_if_plain(Record& record);
    [[nodiscard]] bool ends_cell(char letter) const;
    [[nodiscard]] char const* cell_end() const;
    [[nodiscard]] bool at_line_end() const;
    void skip_blanks();
    void skip_line_end();
    std::string_view plain_cell();
    std::string_view quoted_cell();
    std::string_view without_doubled_quotes(std::string_view cell);

    char const* position_;
    char const* end_;
    char separator_;
    std::string file_;
    std::size_t line_;
    std::deque<std::string> unquoted_;
};

/// Of tab, ';', ',' and '|', that which gives most of the first records one number of cells; the
/// earlier on a tie. Failing those, ' ' if it does. A single column gets ','.
/// Blanks also win over commas that stand only in numbers and quotes, below a header without any.
[[nodiscard]] char detect_separator(std::string_view text);

/// LF, CRLF and CR count as one each.
[[nodiscard]] std::size_t count_line_ends(std::string_view text);

}  // namespace epitome::io

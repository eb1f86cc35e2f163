/// The first records of a text, with what each cell looks like.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/delimited.hpp"
#include "io/text_layout.hpp"

namespace epitome::io {

/// Whether a line that starts with this cell, and does not fit the table, is a comment or the
/// fence around a table copied from Markdown.
[[nodiscard]] inline bool is_comment(std::string_view first_cell) {
    return first_cell.starts_with('#') ||
           (first_cell.starts_with('`') && first_cell.starts_with("```"));
}

/// In a table of names, whether the record is a comment. Quotes make a name of its first cell.
[[nodiscard]] inline bool is_commented_out(Record const& record) {
    // A copy of the view as a whole would wait for the two stores that have just made it.
    std::string_view const first(record.cells.front().data(), record.cells.front().size());
    return is_comment(first) && first != "#N/A" &&
           record.bytes[record.bytes.find_first_not_of(" \t")] != '"';
}

/// Whether the cell is a piece of a line drawn across the table, such as "-" or ":---".
[[nodiscard]] bool is_rule(std::string_view cell);

struct SampleCell {
    enum class Look { missing, value, word };  ///< A value is a number or a date.

    std::string text;
    Look look = Look::missing;
};

struct SampleRow {
    std::vector<SampleCell> cells;
    std::size_t line = 0;
    std::string_view bytes;

    /// The position after the last cell that is not empty.
    [[nodiscard]] std::size_t extent() const;
    /// The cells up to there.
    [[nodiscard]] std::vector<std::string> texts() const;
    [[nodiscard]] std::size_t distinct_cells() const;
    [[nodiscard]] bool has(SampleCell::Look look) const;
};

class TextSample {
public:
    /// Blank records are passed over, and so are comments in a table of names. `hints` is null for
    /// a table of measurements, and must otherwise outlive the sample.
    TextSample(Passage text, char separator, std::string const& file, NameHints const* hints);

    [[nodiscard]] NameHints const* hints() const { return hints_; }

    [[nodiscard]] char separator() const { return separator_; }

    [[nodiscard]] std::vector<SampleRow> const& rows() const { return rows_; }

    /// The commonest number of cells in a record.
    [[nodiscard]] std::size_t width() const { return width_; }

    /// Where the columns end that hold anything in any record of the usual width.
    [[nodiscard]] std::size_t used_width() const { return used_width_; }

    /// Whether the writer left out the empty cells at the ends of rows. The sample has them back.
    [[nodiscard]] bool has_trimmed_rows() const { return has_trimmed_rows_; }

    /// Whether the row has a cell for each used column, and none to spare.
    [[nodiscard]] bool fits(SampleRow const& row) const;

    /// How many of the row's cells have this look and stand in columns of values. A row that is
    /// too short is aligned to the right, as R writes headers.
    [[nodiscard]] std::size_t among_values(SampleRow const& row, SampleCell::Look look) const;

    /// Whether the column holds mostly numbers or dates.
    [[nodiscard]] bool holds_values(std::size_t column) const {
        return column < width_ && holds_values_[column];
    }

    /// How many columns hold mostly numbers or dates.
    [[nodiscard]] std::size_t value_columns() const;

    /// Whether a later row has the same text in this column.
    [[nodiscard]] bool recurs(std::size_t row, std::size_t column) const;

    /// The mark that the cells from row `first` on prove, or 0 if they prove neither or both.
    [[nodiscard]] char decimal_mark(std::size_t first) const;

private:
    void restore_trimmed_cells();
    void measure();

    char separator_;
    NameHints const* hints_;
    bool has_trimmed_rows_ = false;
    std::vector<SampleRow> rows_;
    std::size_t width_ = 0;
    std::size_t used_width_ = 0;
    std::vector<bool> holds_values_;
};

}  // namespace epitome::io

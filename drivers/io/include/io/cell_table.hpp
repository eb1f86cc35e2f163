/// A table whose cells keep their spelling. Pairs, rankings, SSSOM, edges and attributes are each
/// an interpretation of one, whether it came from a file or a frame.
///
/// A `Table` would intern the cells of each file. In a list of pairs each name stands only once, so
/// that would be wasted. Here a cell is a view into the text, and the names are interned once, when
/// the elements of all inputs are numbered.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/large_vector.hpp"
#include "io/delimited.hpp"
#include "io/text_layout.hpp"

namespace epitome::io {

class CellTable {
public:
    /// Reads delimited text, which must outlive the table. Doubts are appended to `warnings`.
    /// With `piece_rows`, it holds only about so many rows at a time.
    CellTable(Passage text, std::string file, ReadOptions const& options, NameHints const& hints,
              std::vector<Message>& warnings, std::size_t piece_rows = SIZE_MAX);

    /// Takes a frame's columns, which are of one length, and whose texts are UTF-8 and must outlive
    /// the table. A missing cell is empty, and all others count as quoted. Messages give a row's
    /// number in place of its line.
    CellTable(std::string name, std::vector<std::string> header,
              std::span<std::vector<std::string_view> const> columns, CellOptions spelling = {});

    CellTable(CellTable&&) = default;
    CellTable& operator=(CellTable&&) = default;
    ~CellTable() = default;

    /// Replaces the rows by those that follow, or returns false if there are none. The cells that
    /// were given out stay valid.
    bool next_piece(std::vector<Message>& warnings);
    /// The text from which the present rows were read.
    [[nodiscard]] std::string_view piece_text() const { return piece_text_; }
    /// An estimate for all the pieces together.
    [[nodiscard]] std::size_t expected_rows() const { return std::max(expected_rows_, rows()); }

    [[nodiscard]] std::string const& name() const { return name_; }
    [[nodiscard]] std::size_t rows() const { return lines_.size(); }
    [[nodiscard]] std::size_t columns() const { return columns_; }
    /// A heading for each column, or none at all.
    [[nodiscard]] std::vector<std::string> const& header() const { return header_; }
    /// The row under the header that was passed over as units, if any. A survey has its questions
    /// there.
    [[nodiscard]] std::vector<std::string> const& subheadings() const { return subheadings_; }
    /// Whether the user has said that there is a header, or none.
    [[nodiscard]] bool is_header_stated() const { return is_header_stated_; }

    /// How many cells the row has, empty ones included. Rows may differ in this.
    [[nodiscard]] std::size_t size_of(std::size_t row) const {
        return starts_[row + 1] - starts_[row];
    }
    /// The same without the empty cells at the row's end.
    [[nodiscard]] std::size_t extent_of(std::size_t row) const;

    /// Empty where the row has no such column.
    [[nodiscard, gnu::always_inline]] std::string_view cell(
        std::size_t row, std::optional<std::size_t> column) const {
        if (!column || *column >= size_of(row)) {
            return {};
        }
        auto const& found = cells_[starts_[row] + *column];
        return {found.start, found.size};
    }
    /// The same cell. Throws InputError unless it is UTF-8.
    [[nodiscard]] std::string_view name_at(std::size_t row, std::size_t column) const {
        if (!is_all_utf8_) {
            check_utf8(row, column);
        }
        return cell(row, column);
    }

    /// `name_at` for each row.
    void copy_names(std::size_t column, std::span<std::string_view> names) const;

    /// Quotes make a name of a word such as NA.
    [[nodiscard]] bool is_quoted(std::size_t row, std::size_t column) const {
        return column < size_of(row) && cells_[starts_[row] + column].is_quoted;
    }
    /// Whether the user has named the cell as a mark of missing values.
    [[nodiscard]] bool is_marked_missing(std::string_view cell) const;
    [[nodiscard]] bool has_marks_of_missing() const { return !spelling_.missing.empty(); }

    /// Whether the cell, standing among numbers, is missing by the rules for all tables.
    [[nodiscard]] bool is_missing_number(std::string_view cell) const;

    /// The column's numbers in the given rows, by the rules for all tables. NaN is a missing cell.
    /// Throws InputError at a word, an infinite value or an ambiguous decimal mark. `part` picks
    /// the part of a cell that is its number.
    [[nodiscard]] std::vector<double> numbers(
        std::size_t column, std::span<std::size_t const> rows, std::vector<Message>& warnings,
        std::string_view (*part)(std::string_view) = nullptr) const;

    /// Whether a cell such as 0.25 in this column means that, whatever the other cells hold.
    [[nodiscard]] bool may_have_plain_numbers(std::size_t column) const {
        return spelling_.decimal != ',' && spelling_.missing.empty() &&
               !doubtful_points_.contains(column);
    }

    /// The columns' names without their cells, for looking up what a user typed.
    [[nodiscard]] Table named_columns() const;
    /// Keeps only these columns, in this order.
    void keep_columns(std::span<std::size_t const> columns);
    /// Throws InputError at the first row with more cells than a header of words has.
    void refuse_long_rows() const;

    /// For a frame, the row's number from 1.
    [[nodiscard]] std::size_t line_of(std::size_t row) const { return lines_[row]; }
    [[nodiscard]] Location location_of(std::size_t row) const;
    [[nodiscard]] Location header_location() const { return {name_, header_line_}; }
    [[noreturn]] void refuse(std::size_t row, Message const& message) const;

private:
    struct Cell {
        char const* start;
        std::size_t size : 63;
        bool is_quoted : 1;
    };

    struct UnreadRows;

    bool add_plain_lines(std::string_view lines);
    void add_records(std::size_t bytes);
    void add_row(Record const& record);
    void check_utf8(std::size_t row, std::size_t column) const;

    std::string name_;
    std::shared_ptr<UnreadRows> unread_;  ///< Null once the text is at its end.
    std::string_view piece_text_;
    std::size_t expected_rows_ = 0;
    bool is_all_utf8_ = false;
    bool is_frame_ = false;
    bool is_header_stated_ = false;
    CellOptions spelling_;
    std::map<std::size_t, std::string> doubtful_points_;

    std::vector<std::string> header_;
    std::vector<std::string> subheadings_;
    std::size_t header_line_ = 0;
    std::size_t header_size_ = 0;  ///< As it was written. 0 unless it has a word.

    std::size_t columns_ = 0;
    detail::LargeVector<Cell> cells_;  ///< Row after row.
    detail::LargeVector<std::size_t> starts_ = {0};
    detail::LargeVector<std::size_t> lines_;
    /// The cells that are no piece of the text: those with doubled quotes.
    std::forward_list<std::string> own_cells_;
};

}  // namespace epitome::io

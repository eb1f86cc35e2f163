/// Lines, cells and names in the text formats of correspondences.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/delimited.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// Goes through lines that end in LF, CRLF or CR.
class LineReader {
public:
    explicit LineReader(std::string_view text) : rest_(text) {}

    /// The next line without its end, if there is one.
    std::optional<std::string_view> next();

    /// Of the line last returned, counted from 1.
    [[nodiscard]] std::size_t number() const { return number_; }
    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

/// The records of a table that are neither blank nor comments, which start with '#'.
class TableRows {
public:
    TableRows(std::string_view text, Path const& path, std::size_t first_line = 1);

    bool next();
    /// As `next`, but it stops at comments too.
    bool next_or_comment();
    [[nodiscard]] bool is_comment() const;

    [[nodiscard]] std::size_t line() const { return record_.line; }
    /// How many cells there are, empty ones included.
    [[nodiscard]] std::size_t size() const { return record_.cells.size(); }
    /// The same without the empty cells at the end.
    [[nodiscard]] std::size_t width() const;
    /// Empty where the row has no such column.
    [[nodiscard]] std::string_view operator[](std::optional<std::size_t> column) const;
    /// The first column whose cell is `word`, in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view word) const;
    /// The cell, which must be UTF-8.
    [[nodiscard]] std::string_view name(std::size_t column) const;
    /// Whether the cell, which must have no quote inside, stands between quotes.
    [[nodiscard]] bool is_quoted(std::size_t column) const;
    /// The cell's confidence, which is 1 if it is missing.
    [[nodiscard]] double confidence(std::optional<std::size_t> column) const;

    [[noreturn]] void refuse(std::string const& message) const;

private:
    std::string file_;
    DelimitedReader reader_;
    Record record_;
};

/// A finite number with a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> parse_decimal(std::string_view text);

/// A whole number, also as pandas and numpy write it: 12.0 or 1.2e+01. Codes such as 007 and 1E5
/// are none.
[[nodiscard]] std::optional<std::int64_t> parse_whole(std::string_view text);

/// Whether the cell is empty, or what R, Python, SQL or a spreadsheet writes for no value.
[[nodiscard]] bool is_missing_cell(std::string_view cell);

/// Whether the cell is what a spreadsheet's row of sums starts with.
[[nodiscard]] bool is_total_label(std::string_view cell);

/// The cell as it must be written between `separator`s to be read back.
[[nodiscard]] std::string quoted_if_needed(std::string_view cell, char separator);

}  // namespace epitome::io

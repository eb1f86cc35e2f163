/// Lines and numbers in the text formats of correspondences.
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

/// A finite number with a decimal point or a decimal comma. It tells what a single cell looks like;
/// the values of a column come from `CellTable::numbers`.
[[nodiscard]] std::optional<double> parse_decimal(std::string_view text);

/// A whole number, also as pandas, numpy and R write it: 12.0, 1.2e+01 or 1e+05. Codes such as 007
/// and 1E5 are none.
[[nodiscard]] std::optional<std::int64_t> parse_whole(std::string_view text);

/// Whether it is a word such as UnMatched, in any letter case.
[[nodiscard]] bool says_unmatched(std::string_view cell);

/// Whether the cell, unless it is in quotes, stands for no element: it is missing by the rules for
/// all tables, it is Python's None, or it `says_unmatched`.
[[nodiscard]] bool is_no_name(std::string_view cell);

}  // namespace epitome::io

#include "cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "epitome/core/error.hpp"
#include "epitome/core/names.hpp"
#include "epitome/core/text.hpp"
#include "epitome/jobs/element_names.hpp"
#include "xml.hpp"

namespace epitome::io {

std::optional<std::string_view> LineReader::next() {
    if (rest_.empty()) {
        return std::nullopt;
    }
    auto const ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
    std::string_view const line(rest_.begin(), std::ranges::find_if(rest_, ends_line));
    rest_.remove_prefix(line.size());
    for (char const letter : {'\r', '\n'}) {
        rest_.remove_prefix(rest_.starts_with(letter) ? 1 : 0);
    }
    ++number_;
    return line;
}

TableRows::TableRows(std::string_view text, Path const& path, std::size_t first_line)
    : file_(path.string()), reader_(text, detect_separator(text), file_, first_line) {}

bool TableRows::next() {
    while (next_or_comment()) {
        if (!is_comment()) {
            return true;
        }
    }
    return false;
}

bool TableRows::next_or_comment() {
    while (reader_.next(record_)) {
        if (!record_.is_blank()) {
            return true;
        }
    }
    return false;
}

bool TableRows::is_comment() const {
    return trimmed(record_.bytes).starts_with('#') && record_.cells.front() != "#N/A";
}

std::size_t TableRows::width() const {
    auto filled = size();
    while (filled > 0 && record_.cells[filled - 1].empty()) {
        --filled;
    }
    return filled;
}

std::string_view TableRows::operator[](std::optional<std::size_t> column) const {
    return column && *column < size() ? record_.cells[*column] : std::string_view();
}

std::optional<std::size_t> TableRows::find(std::string_view word) const {
    for (std::size_t column = 0; column < size(); ++column) {
        if (same_name(record_.cells[column], word)) {
            return column;
        }
    }
    return std::nullopt;
}

std::string_view TableRows::name(std::size_t column) const {
    auto const cell = (*this)[column];
    if (!is_utf8(cell)) {
        refuse(fmt::format("column {} is not UTF-8 text. Save the file as UTF-8", column + 1));
    }
    return cell;
}

bool TableRows::is_quoted(std::size_t column) const {
    auto const cell = (*this)[column];
    return !cell.empty() && std::string_view(record_.bytes.data(), cell.data()).ends_with('"');
}

double TableRows::confidence(std::optional<std::size_t> column) const {
    auto const cell = (*this)[column];
    auto const value = is_missing_cell(cell) ? 1 : parse_decimal(cell);
    if (!value) {
        refuse(
            fmt::format("the confidence {} in column {} is not a number. If the column holds "
                        "something else, a header must say which are source and target",
                        excerpt(cell), *column + 1));
    }
    return *value;
}

void TableRows::refuse(std::string const& message) const {
    throw InputError({file_, record_.line}, message);
}

std::optional<double> parse_decimal(std::string_view text) {
    auto value = parse_number(text);
    if (!value) {
        std::string pointed(text);
        std::ranges::replace(pointed, ',', '.');
        value = parse_number(pointed);
    }
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
    constexpr double largest_exact = 0x1p53;
    auto const point = text.find('.');
    auto const before_point = whole_number(text.substr(0, point));
    if (!before_point || point == std::string_view::npos) {
        return before_point;
    }
    auto const value = parse_number(text);
    if (!value || *value != std::floor(*value) || std::abs(*value) >= largest_exact) {
        return text.substr(point) == ".0" ? before_point : std::nullopt;
    }
    return static_cast<std::int64_t>(*value);
}

bool is_missing_cell(std::string_view cell) {
    static constexpr auto marks = std::to_array<std::string_view>(
        {"", "NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"});
    return std::ranges::find(marks, cell) != marks.end();
}

bool is_total_label(std::string_view cell) {
    return same_name(cell, "total") || same_name(cell, "grand total") || same_name(cell, "sum");
}

std::string quoted_if_needed(std::string_view cell, char separator) {
    auto const is_special = [&](char letter) {
        return letter == separator || letter == '"' || letter == '\n' || letter == '\r';
    };
    if (std::ranges::none_of(cell, is_special) && !cell.starts_with('#') &&
        !is_missing_cell(cell) && !is_total_label(cell)) {
        return std::string(cell);
    }
    std::string quoted = "\"";
    for (char const letter : cell) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

}  // namespace epitome::io

#include "correspondences/cells/cells.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/table/spelling.hpp"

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
    if (auto const plain = whole_number(text)) {
        return plain;
    }
    // Without a point or a signed exponent, the cell is a code.
    auto const point = text.find('.');
    auto const before_point = whole_number(text.substr(0, std::min(point, text.find('+') - 1)));
    if (!before_point) {
        return std::nullopt;
    }
    auto const value = parse_number(text);
    if (!value || *value != std::floor(*value) || std::abs(*value) >= largest_exact) {
        return point == text.size() - 2 && text.back() == '0' ? before_point : std::nullopt;
    }
    return static_cast<std::int64_t>(*value);
}

bool says_unmatched(std::string_view cell) {
    auto const is = [&](std::string_view word) {
        return std::ranges::equal(
            cell, word, {}, [](char letter) { return letter | 0x20; },
            [](char letter) { return letter | 0x20; });
    };
    return is("unmatched") || is("unmapped") || is("nomatch") || is("no_match") || is("no match");
}

bool is_no_name(std::string_view cell) {
    return is_missing_mark(cell) || cell == "None" || says_unmatched(cell);
}

}  // namespace epitome::io

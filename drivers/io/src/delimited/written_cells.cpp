#include "delimited/written_cells.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace epitome::io {

bool is_formula(std::string_view cell) {
    cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
    return cell.substr(0, 1).find_first_of("=+-@") == 0 &&
           !std::isfinite(parse_number(cell).value_or(parse_number(cell, ',').value_or(NAN)));
}

std::string guarded(std::string const& text) {
    return is_formula(text) ? "'" + text : text;
}

std::string as_cell(std::string_view text, char separator) {
    if (text.find_first_of(std::string{separator, '"', '\r', '\n'}) == text.npos &&
        trimmed(text) == text) {
        return std::string(text);
    }
    std::string cell = "\"";
    for (char const letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + '"';
}

}  // namespace epitome::io

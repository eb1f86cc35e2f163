#include "written_cells.hpp"

#include <algorithm>

#include "epitome/core/text.hpp"

namespace epitome::io {

std::string inert(std::string const& text) {
    auto const bare =
        std::string_view(text).substr(std::min(text.find_first_not_of('\''), text.size()));
    bool const is_computed =
        bare.find_first_of("=+-@") == 0 && !parse_number(bare) && !parse_number(bare, ',');
    return is_computed ? "'" + text : text;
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

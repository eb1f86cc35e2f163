#include "correspondences/earlier_results.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <string>
#include <utility>

#include "core/text.hpp"

namespace epitome::io {
namespace {

/// The cells of the first line in lower case, with only their letters. So they are the same under
/// any separator, quoting and encoding that a spreadsheet saves with.
std::set<std::string> letters_of_headings(std::string_view text) {
    std::set<std::string> headings;
    std::string cell;
    for (char const byte : lower_case(text.substr(0, text.find_first_of("\r\n"))) + ',') {
        if (byte == ',' || byte == ';' || byte == '\t') {
            headings.insert(std::exchange(cell, {}));
        } else if (byte >= 'a' && byte <= 'z') {
            cell += byte;
        }
    }
    return headings;
}

}  // namespace

EarlierResult earlier_result_in(Path const& path) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        return EarlierResult::none;
    }
    std::string start(std::size_t{1} << 14, '\0');
    std::ifstream file(path, std::ios::binary);
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    auto const headings = letters_of_headings(start);
    auto const has = [&](std::set<std::string> const& words) {
        return std::ranges::includes(headings, words);
    };
    auto const says = [&](std::string_view mark) { return start.find(mark) != std::string::npos; };
    auto const is_marked = [&](std::string const& job) {
        return says("<!-- urn:epitome:" + job + " -->") ||
               says("mapping_set_id: urn:epitome:" + job + ':');
    };
    if (has({"verdict"})) {
        return has({"pairid"}) ? EarlierResult::queue : EarlierResult::typed_sheet;
    }
    if (has({"probability", "proposers", "rivals"}) || is_marked("consensus")) {
        return EarlierResult::consensus;
    }
    return has({"source", "target", "votes", "certain"}) || is_marked("median")
               ? EarlierResult::median
               : EarlierResult::none;
}

}  // namespace epitome::io

#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "core/text.hpp"

namespace epitome {

/// Whether one of the heading's words, in any letter case, is among `words`. A word ends at what is
/// no letter, and before a capital that follows a small letter, as in valLoss.
[[nodiscard]] inline bool heading_has_word(std::string_view heading,
                                           std::initializer_list<std::string_view> words) {
    auto const is_small = [](unsigned char byte) {
        return (byte >= 'a' && byte <= 'z') || byte > 127;
    };
    for (std::size_t start = 0, end = 0; start < heading.size(); start = std::max(end, start + 1)) {
        for (end = start; end < heading.size() && heading[end] >= 'A' && heading[end] <= 'Z';) {
            ++end;
        }
        end = std::find_if_not(heading.begin() + end, heading.end(), is_small) - heading.begin();
        if (std::ranges::count(words, lower_case(heading.substr(start, end - start))) > 0) {
            return true;
        }
    }
    return false;
}

}  // namespace epitome

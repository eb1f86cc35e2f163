/// Tells a column that only numbers or identifies a table's rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/text.hpp"

namespace epitome::io {

/// Whether the cells of a column count up from 0 or 1.
class RowCounting {
public:
    void add(std::optional<double> value) {
        first_ = rows_ == 0 ? value.value_or(-1) : first_;
        counts_ =
            counts_ && (first_ == 0 || first_ == 1) && value == first_ + static_cast<double>(rows_);
        ++rows_;
    }

    [[nodiscard]] bool counts() const { return counts_ && rows_ > 1; }

private:
    std::size_t rows_ = 0;
    double first_ = 0;
    bool counts_ = true;
};

/// Whether a run of letters in `heading` is one of `words`, which are in lower case.
[[nodiscard]] inline bool heading_has_word(std::string_view heading,
                                           std::initializer_list<std::string_view> words) {
    auto const lower = lower_case(heading);
    auto const is_letter = [](unsigned char byte) {
        return (byte >= 'a' && byte <= 'z') || byte > 127;
    };
    for (auto start = lower.begin(); start != lower.end();) {
        auto const end = std::find_if_not(start, lower.end(), is_letter);
        if (std::ranges::count(words, std::string_view(start, end)) > 0) {
            return true;
        }
        start = std::find_if(end, lower.end(), is_letter);
    }
    return false;
}

/// Whether the heading is a usual one for row numbers. It may also head real data.
[[nodiscard]] inline bool may_head_row_numbers(std::string_view heading) {
    return heading.empty() ||
           heading_has_word(heading, {"id", "unnamed", "no", "nr", "number", "index", "idx", "row",
                                      "node", "vertex", "edge"});
}

}  // namespace epitome::io

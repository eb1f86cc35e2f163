/// One pass of vector code over delimited text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace epitome::detail {

struct TextMarks {
    std::size_t stops = 0;  ///< Separators and line feeds.
    std::size_t line_feeds = 0;
    std::size_t quotes_and_returns = 0;
    bool is_ascii = true;
};

/// Writes the position of each stop to `stops`, which needs room for 64 more than the text's size.
[[nodiscard]] TextMarks mark_text(std::string_view text, char separator, std::uint32_t* stops);

}  // namespace epitome::detail

/// What stands below a table in text: totals, averages and notes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "delimited/text_sample.hpp"
#include "io/text_layout.hpp"

namespace epitome::io {

/// `text` without its last `count` lines, and without the empty lines after those.
[[nodiscard]] std::string_view without_last_lines(std::string_view text, std::size_t count);

/// Whether the cell is what a row of sums or means starts with, such as Total.
[[nodiscard]] bool is_summary_label(std::string_view cell);

/// Takes the footer off `layout.body`. Warns of it, and of a row that only looks like one.
void drop_footer(TextSample const& sample, std::string const& file, TextLayout& layout);

}  // namespace epitome::io

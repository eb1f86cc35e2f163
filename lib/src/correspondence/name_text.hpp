#pragma once

#include <fmt/format.h>

#include "core/text_buffer.hpp"
#include "epitome/jobs/element_names.hpp"

namespace epitome::detail {

[[gnu::always_inline]] inline void append_name(TextBuffer& text, ElementNames const& names,
                                               Element element) {
    if (names.are_counted()) {
        fmt::format_int const digits(*names.number(element));
        text += {digits.data(), digits.size()};
        return;
    }
    auto const stem = names.stem();
    auto const ending = names.ending(element);
    copy_text(ending, copy_text(stem, text.extend(stem.size() + ending.size())));
}

}  // namespace epitome::detail

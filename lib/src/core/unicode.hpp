/// Text in UTF-8, through utf8proc.
#pragma once

#include <string>
#include <string_view>

namespace epitome {

[[nodiscard]] bool is_ascii(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);

/// In normalisation form C, where a letter and its accents are one character if they can be. Text
/// in another encoding stays as it is.
[[nodiscard]] std::string composed(std::string const& text);

/// The same, with one case for the letters of every script.
[[nodiscard]] std::string case_folded(std::string_view text);

}  // namespace epitome

/// Numbers and words in users' text, whatever the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace epitome {

/// Without white space at either end.
[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
    auto const is_space = [](unsigned char byte) { return byte <= ' '; };
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// With its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

/// On one line, and cut short if it is long.
[[nodiscard]] std::string shortened(std::string_view text);

/// `shortened`, in quotes, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// `parse_number` for inner loops, where returning an optional would cost a third of the time.
[[nodiscard]] bool read_number(std::string_view text, char decimal, double& value);

/// The nearest double, if all of `text` is a number such as "-1.5e3", "+2", "inf" or "nan".
[[nodiscard]] inline std::optional<double> parse_number(std::string_view text, char decimal = '.') {
    double value = 0;
    return read_number(text, decimal, value) ? std::optional(value) : std::nullopt;
}

/// The value, if all of `text` is a decimal integer, with or without a sign, that fits.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace epitome

#include "core/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include "core/short_number.hpp"

namespace epitome {
namespace {

std::string_view without_plus(std::string_view text) {
    return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

[[gnu::flatten, gnu::noinline]] bool read_any_number(std::string_view text, char decimal,
                                                     double& value) {
    text = without_plus(text);
    // The sign is applied afterwards, as a branch on it is often mispredicted.
    bool const is_negative = text.size() > 1 && text[1] != '-' && text[0] == '-';
    text.remove_prefix(is_negative ? 1 : 0);
    auto const* const end = text.data() + text.size();
    fast_float::parse_options const options(fast_float::chars_format::general, decimal);
    auto const result = fast_float::from_chars_advanced(text.data(), end, value, options);
    value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) ^ std::uint64_t{is_negative}
                                                                            << 63);
    // A number out of range has become 0 or infinity, which only some versions call an error.
    return result.ec != std::errc::invalid_argument && result.ptr == end;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lowered;
}

std::string shortened(std::string_view text) {
    constexpr std::size_t longest = 40;
    auto length = std::min(text.size(), longest);
    while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) {
        --length;  // Do not cut through a UTF-8 letter.
    }
    std::string line(text.substr(0, length));
    std::ranges::replace_if(
        line, [](unsigned char byte) { return byte < ' '; }, ' ');
    return length < text.size() ? line + "..." : line;
}

std::string excerpt(std::string_view text) {
    return fmt::format("'{}'", shortened(text));
}

[[gnu::flatten]] bool read_number(std::string_view text, char decimal, double& value) {
    constexpr std::size_t longest_short = 9;
    value = text.size() <= longest_short ? value_of(detail::short_cell(text), decimal)
                                         : std::numeric_limits<double>::quiet_NaN();
    return !std::isnan(value) || read_any_number(text, decimal, value);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    text = without_plus(text);
    std::int64_t value = 0;
    auto const* const end = text.data() + text.size();
    auto const result = std::from_chars(text.data(), end, value);
    return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace epitome

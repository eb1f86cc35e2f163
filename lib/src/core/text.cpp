#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace epitome {
namespace {

std::string_view without_plus(std::string_view text) {
    return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

/// The one to eight bytes of `text`, the first lowest. It reads no further.
std::uint64_t word_of(std::string_view text) {
    auto const size = text.size();
    if (size < 4) {
        auto const at = [&](std::size_t i) {
            return std::uint64_t{static_cast<unsigned char>(text[i])} << 8 * i;
        };
        return at(0) | at(size / 2) | at(size - 1);
    }
    std::uint32_t head = 0;
    std::uint32_t tail = 0;
    std::memcpy(&head, text.data(), 4);
    std::memcpy(&tail, text.data() + size - 4, 4);
    return head | std::uint64_t{tail} << 8 * (size - 4);
}

/// Reads up to eight digits and a decimal mark, perhaps after a minus. Most cells of tables are
/// such, and a loop over their digits would mispredict its end. Both the digits and the power of
/// ten are exact doubles, so their quotient is correctly rounded.
bool read_short_number(std::string_view text, char decimal, double& value) {
    static constexpr std::array<std::array<double, 8>, 2> divisors = {
        {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}}};
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    std::size_t const minus = text.front() == '-' ? 1 : 0;
    text.remove_prefix(minus);
    if (text.size() - 1 >= 8) {
        return false;
    }
    // The digits' values, with the last in the highest byte and zeros before the first.
    std::uint64_t digits = (word_of(text) ^ '0' * each_byte) << 8 * (8 - text.size());
    std::uint64_t const others = ((digits + (0x7F - 9) * each_byte) | digits) & 0x80 * each_byte;
    int decimals = 0;
    if (others != 0) {
        int const place = std::countr_zero(others) / 8;
        if ((others & (others - 1)) != 0 || text.size() == 1 ||
            static_cast<char>(digits >> 8 * place) != (decimal ^ '0')) {
            return false;
        }
        std::uint64_t const before = (others >> 7) - 1;
        digits = (digits & ~(before << 8 | 0xFF)) | (digits & before) << 8;
        decimals = 7 - place;
    }
    // Neighbours are joined into numbers of two digits, then four, then eight.
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    digits = (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
    value = static_cast<double>(static_cast<std::int64_t>(digits)) / divisors[minus][decimals];
    return true;
}

[[gnu::flatten, gnu::noinline]] bool read_any_number(std::string_view text, char decimal,
                                                     double& value) {
    text = without_plus(text);
    auto const* const end = text.data() + text.size();
    fast_float::parse_options const options(fast_float::chars_format::general, decimal);
    auto const result = fast_float::from_chars_advanced(text.data(), end, value, options);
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
    return (std::endian::native == std::endian::little && !text.empty() &&
            read_short_number(text, decimal, value)) ||
           read_any_number(text, decimal, value);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    text = without_plus(text);
    std::int64_t value = 0;
    auto const* const end = text.data() + text.size();
    auto const result = std::from_chars(text.data(), end, value);
    return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace epitome

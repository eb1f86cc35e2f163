#include "core/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace epitome {
namespace {

utf8proc_uint8_t const* code_units_of(std::string_view text) {
    return reinterpret_cast<utf8proc_uint8_t const*>(text.data());
}

std::string mapped(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    auto const size = utf8proc_map(code_units_of(text), std::ssize(text), &result,
                                   utf8proc_option_t(UTF8PROC_STABLE | options));
    std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> const owner(result, std::free);
    return size < 0 ? std::string(text) : std::string(result, result + size);
}

}  // namespace

bool is_ascii(std::string_view text) {
    unsigned char all_bits = 0;
    for (char const byte : text) {
        all_bits |= byte;
    }
    return all_bits < 0x80;
}

bool is_utf8(std::string_view text) {
    // Most letters are ASCII even where some are not, and eight of those are passed at a time.
    for (text = is_ascii(text) ? "" : text; !text.empty();) {
        std::uint64_t word = 0;
        if (text.size() >= sizeof word) {
            std::memcpy(&word, text.data(), sizeof word);
        } else {
            std::memcpy(&word, text.data(), text.size());
        }
        auto const high_bits = word & 0x8080808080808080;
        if (high_bits == 0) {
            text.remove_prefix(std::min(text.size(), sizeof word));
            continue;
        }
        text.remove_prefix((std::endian::native == std::endian::little
                                ? std::countr_zero(high_bits)
                                : std::countl_zero(high_bits)) /
                           8);
        utf8proc_int32_t letter = 0;
        auto const size = utf8proc_iterate(code_units_of(text), std::ssize(text), &letter);
        if (size < 0) {
            return false;
        }
        text.remove_prefix(size);
    }
    return true;
}

std::string composed(std::string const& text) {
    return mapped(text, UTF8PROC_COMPOSE);
}

std::string case_folded(std::string_view text) {
    return mapped(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

}  // namespace epitome

#include "core/unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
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
    return is_ascii(text) || utf8proc_decompose(code_units_of(text), std::ssize(text), nullptr, 0,
                                                utf8proc_option_t{}) >= 0;
}

std::string composed(std::string const& text) {
    return mapped(text, UTF8PROC_COMPOSE);
}

std::string case_folded(std::string_view text) {
    return mapped(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

}  // namespace epitome

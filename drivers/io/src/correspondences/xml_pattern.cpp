#include "correspondences/xml_pattern.hpp"

#include <algorithm>
#include <array>

#include "core/name_hash.hpp"
#include "core/unicode.hpp"

namespace epitome::io {
namespace {

enum XmlByte : std::uint8_t { xml_special = 0, xml_ascii = 1, xml_other = 2 };

/// 0xEF starts the two letters that are UTF-8 but no XML.
constexpr auto xml_bytes = [] {
    std::array<XmlByte, 256> kinds = {};
    std::fill(kinds.begin() + ' ', kinds.begin() + 0x80, xml_ascii);
    std::fill(kinds.begin() + 0x80, kinds.end(), xml_other);
    for (unsigned char const byte : std::string_view("<>&\"'\xEF")) {
        kinds[byte] = xml_special;
    }
    return kinds;
}();

/// Takes off the letters that stand for themselves, unless they are no UTF-8.
std::string_view take_plain_value(std::string_view& text) {
    std::size_t size = 0;
    unsigned kinds = 0;
    for (; size < text.size() && xml_bytes[static_cast<unsigned char>(text[size])] != xml_special;
         ++size) {
        kinds |= xml_bytes[static_cast<unsigned char>(text[size])];
    }
    std::string_view const value(
        text.data(), (kinds & xml_other) == 0 || is_utf8(text.substr(0, size)) ? size : 0);
    text.remove_prefix(value.size());
    return value;
}

}  // namespace

std::optional<XmlPattern> XmlPattern::of(std::string_view text) {
    XmlPattern pattern;
    char const* markup = text.data();
    auto const take_value = [&] {
        pattern.markup_.emplace_back(markup, text.data());
        pattern.values_.push_back(take_plain_value(text));
        markup = text.data();
    };
    auto const skip_to = [&](std::size_t place) {
        text.remove_prefix(std::min(place, text.size()));
    };
    std::vector<std::string_view> closed;  // The elements that it finds open, the outermost first.
    std::vector<std::string_view> open;
    while (!text.empty()) {
        skip_to(text.find_first_not_of(" \t\r\n"));
        if (!text.starts_with('<')) {
            take_value();
            skip_to(text.find_first_not_of(" \t\r\n"));
        }
        if (!text.starts_with('<') || text.starts_with("<!") || text.starts_with("<?")) {
            return std::nullopt;
        }
        bool const is_end_tag = text.starts_with("</");
        skip_to(is_end_tag ? 2 : 1);
        auto const name = text.substr(0, text.find_first_of(" \t\r\n/>"));
        for (skip_to(text.find_first_of(">\"'")); !text.starts_with('>');
             skip_to(text.find_first_of(">\"'", 1))) {
            auto const quote = text.substr(0, 1);
            skip_to(1);
            take_value();
            if (quote.empty() || !text.starts_with(quote)) {
                return std::nullopt;
            }
        }
        if (is_end_tag) {
            open.empty() ? (void)closed.insert(closed.begin(), name) : open.pop_back();
        } else if (*(text.data() - 1) != '/') {
            open.push_back(name);
        }
        skip_to(1);
    }
    pattern.markup_.emplace_back(markup, text.data());
    return closed == open ? std::optional(std::move(pattern)) : std::nullopt;
}

bool XmlPattern::take_from(std::string_view& text) {
    auto rest = text;
    for (std::size_t i = 0; detail::starts_with(rest, markup_[i]); ++i) {
        rest.remove_prefix(markup_[i].size());
        if (i == values_.size()) {
            text = rest;
            return true;
        }
        values_[i] = take_plain_value(rest);
    }
    return false;
}

}  // namespace epitome::io

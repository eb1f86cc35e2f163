#include "correspondences/xml.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "epitome/core/error.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t longest_value = 10'000;
constexpr int deepest_entity = 20;

bool has_local_name(char const* qualified, std::string_view name) {
    char const* colon = qualified;
    while (*colon != ':' && *colon != '\0') {
        ++colon;
    }
    char const* const local = *colon == ':' ? colon + 1 : qualified;
    return name.starts_with(*local) && name == local;
}

/// Removes and returns the text before the first of `ends`.
std::string_view take_until(std::string_view& text, std::string_view ends) {
    auto const taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    return taken;
}

/// Removes and returns the quoted string that `text` starts with.
std::string_view take_quoted(std::string_view& text) {
    auto const quote = text.substr(0, 1);
    text.remove_prefix(1);
    auto const taken = take_until(text, quote);
    text.remove_prefix(text.empty() ? 0 : 1);
    return taken;
}

bool starts_with_quote(std::string_view text) {
    return text.starts_with('"') || text.starts_with('\'');
}

/// The letter for "#38" or "#x26".
std::optional<std::string> numbered_letter(std::string_view entity) {
    constexpr std::uint32_t last_letter = 0x10FFFF;
    bool const is_hex = entity.starts_with("#x");
    entity.remove_prefix(is_hex ? 2 : 1);
    std::uint32_t code = 0;
    auto const* const end = entity.data() + entity.size();
    auto const parsed = std::from_chars(entity.data(), end, code, is_hex ? 16 : 10);
    if (parsed.ptr != end || code == 0 || code > last_letter) {
        return std::nullopt;
    }
    return pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code)));
}

}  // namespace

XmlDocument::XmlDocument(std::string_view bytes, Path const& path)
    : file_(path.string()),
      bytes_(bytes),
      entities_{{"amp", {"&", false, true}},
                {"lt", {"<"}},
                {"gt", {">"}},
                {"quot", {"\""}},
                {"apos", {"'"}}} {
    reserve_large(buffer_, bytes.size());
    buffer_ = bytes;
    auto const parsed = document_.load_buffer_inplace(buffer_.data(), buffer_.size(),
                                                      pugi::parse_cdata | pugi::parse_doctype);
    if (parsed.encoding != pugi::encoding_utf8) {
        bytes_ = {};
    }
    if (!parsed) {
        throw InputError(
            {file_, line_at(parsed.offset)},
            fmt::format("this is not well-formed XML: {}", lower_case(parsed.description())));
    }
    for (auto const node : document_.children()) {
        if (node.type() == pugi::node_doctype) {
            declare_entities(node.value());
        } else if (node.type() == pugi::node_element && node != document_.document_element()) {
            refuse(node, "a second XML document starts here. Keep each in a file of its own");
        }
    }
}

void XmlDocument::declare_entities(std::string_view doctype) {
    constexpr std::string_view declaration = "<!ENTITY";
    for (take_until(doctype, "<\"'"); !doctype.empty(); take_until(doctype, "<\"'")) {
        if (starts_with_quote(doctype)) {
            take_quoted(doctype);
        } else if (doctype.starts_with("<!--")) {
            doctype.remove_prefix(std::min(doctype.find("-->"), doctype.size()));
        } else if (doctype.starts_with(declaration)) {
            doctype = trimmed(doctype.substr(declaration.size()));
            auto const name = take_until(doctype, " \t\r\n");
            doctype = trimmed(doctype);
            bool const is_inside = starts_with_quote(doctype);
            entities_.emplace(
                name, Entity{std::string(is_inside ? take_quoted(doctype) : ""), !is_inside});
        } else {
            doctype.remove_prefix(1);
        }
    }
}

std::string XmlDocument::expanded(std::string_view raw, pugi::xml_node node, int depth) {
    std::string value(raw.substr(0, raw.find('&')));
    raw.remove_prefix(value.size());
    while (!raw.empty() && value.size() <= longest_value) {
        raw.remove_prefix(1);
        auto rest = raw;
        auto const entity = take_until(rest, ";&= ");
        if (rest.starts_with(';')) {
            value += value_of(entity, node, depth);
            raw = rest.substr(1);
        } else {
            value += '&';  // Some matchers do not escape the & of an IRI.
        }
        value += take_until(raw, "&");
    }
    if (value.size() > longest_value) {
        refuse(node, fmt::format("a name or entity is longer than {} bytes", longest_value));
    }
    return value;
}

std::string XmlDocument::value_of(std::string_view entity, pugi::xml_node node, int depth) {
    if (auto const letter = entity.starts_with('#') ? numbered_letter(entity) : std::nullopt) {
        return *letter;
    }
    auto const found = entities_.find(entity);
    if (found == entities_.end()) {
        refuse(node, fmt::format("the entity {} is not declared", excerpt(entity)));
    }
    auto& [value, is_outside, is_expanded] = found->second;
    if (is_outside) {
        refuse(node, fmt::format("the entity {} lies outside this file, and none such is loaded. "
                                 "Write its value in the DOCTYPE",
                                 excerpt(entity)));
    }
    if (!is_expanded) {
        if (depth == deepest_entity) {
            refuse(node, fmt::format("entities refer to themselves, or nest more than {} deep",
                                     deepest_entity));
        }
        value = expanded(value, node, depth + 1);
        is_expanded = true;
    }
    return value;
}

std::vector<pugi::xml_node> XmlDocument::all(std::string_view name) const {
    std::vector<pugi::xml_node> found;
    document_.find_node([&](pugi::xml_node node) {
        if (has_local_name(node.name(), name)) {
            found.push_back(node);
        }
        return false;
    });
    return found;
}

std::string XmlDocument::text(pugi::xml_node element) {
    auto const content = element.text().data();
    auto const raw = trimmed(content.value());
    return content.type() == pugi::node_cdata ? std::string(raw) : expanded(raw, element, 0);
}

std::string XmlDocument::attribute(pugi::xml_node element, std::string_view name) {
    auto const found = element.find_attribute(
        [&](pugi::xml_attribute candidate) { return has_local_name(candidate.name(), name); });
    if (found.empty()) {
        return {};
    }
    auto value = expanded(trimmed(found.value()), element, 0);
    if (!is_utf8(value)) {
        refuse(element, "a name is not UTF-8 text. Save the file as UTF-8");
    }
    return value;
}

std::size_t XmlDocument::line_at(std::ptrdiff_t offset) const {
    if (line_starts_.empty()) {
        for (LineReader lines(bytes_); auto const line = lines.next();) {
            line_starts_.push_back(line->data() - bytes_.data());
        }
    }
    return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
}

std::size_t XmlDocument::line_of(pugi::xml_node node) const {
    return line_at(node.offset_debug());
}

void XmlDocument::refuse(pugi::xml_node node, std::string const& message) const {
    throw InputError({file_, line_of(node)}, message);
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
    return parent.find_child(
        [&](pugi::xml_node node) { return has_local_name(node.name(), name); });
}

bool looks_like_xml(std::string_view text) {
    text = trimmed(text);
    // A list of pairs may start with an <IRI> too.
    auto const tag = text.substr(0, text.find_first_of("> \t\r\n"));
    return tag.starts_with('<') && tag.find("://") == std::string_view::npos &&
           (text.ends_with('>') || tag.starts_with("<?") || tag.starts_with("<!"));
}

std::string xml_escaped(std::string_view text) {
    constexpr std::string_view numbered = "<>\"\t\n\r";
    std::string escaped;
    for (char const letter : text) {
        if (letter == '&') {
            escaped += "&amp;";
        } else if (numbered.find(letter) != std::string_view::npos) {
            escaped += fmt::format("&#{};", int{letter});
        } else {
            escaped += letter;
        }
    }
    return escaped;
}

}  // namespace epitome::io

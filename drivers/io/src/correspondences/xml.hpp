/// XML by pugixml, with what it leaves out: line numbers and the entities of a DOCTYPE.
///
/// Elements and attributes are found by their local names, as real alignments declare their
/// namespace in three ways. Nothing outside the document is ever loaded.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "io/files.hpp"

namespace epitome::io {

class XmlDocument {
public:
    /// Throws InputError unless `bytes` are well formed. They must outlive the document.
    XmlDocument(std::string_view bytes, Path const& path);

    /// The elements of that name, at any depth and in order.
    [[nodiscard]] std::vector<pugi::xml_node> all(std::string_view name) const;

    /// Values come trimmed and with their entities expanded. What is absent is empty.
    [[nodiscard]] std::string text(pugi::xml_node element);
    [[nodiscard]] std::string attribute(pugi::xml_node element, std::string_view name);

    /// 0 if the file is not in UTF-8.
    [[nodiscard]] std::size_t line_of(pugi::xml_node node) const;
    [[noreturn]] void refuse(pugi::xml_node node, std::string const& message) const;

private:
    struct Entity {
        std::string value;
        bool is_outside = false;
        bool is_expanded = false;
    };

    void declare_entities(std::string_view doctype);
    std::string expanded(std::string_view raw, pugi::xml_node node, int depth);
    std::string value_of(std::string_view entity, pugi::xml_node node, int depth);
    [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const;

    std::string file_;
    std::string_view bytes_;  ///< Empty if offsets in the document are none in these bytes.
    std::string buffer_;      ///< A copy for the parser, which writes in it.
    mutable std::vector<std::ptrdiff_t> line_starts_;  ///< Found when a line is first asked for.
    pugi::xml_document document_;
    std::map<std::string, Entity, std::less<>> entities_;
};

/// The first child element with that local name, or a null node.
[[nodiscard]] pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);

[[nodiscard]] bool looks_like_xml(std::string_view text);

/// `text` for use in an attribute between double quotes.
[[nodiscard]] std::string xml_escaped(std::string_view text);

}  // namespace epitome::io

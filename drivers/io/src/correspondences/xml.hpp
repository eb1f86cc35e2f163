/// XML, read as a stream by libxml2 into a small tree.
///
/// Elements and attributes are found by their local names, as real alignments declare their
/// namespace in three ways. Entities of the DOCTYPE are expanded, and nothing outside the document
/// is ever loaded. An `&` that starts no entity stays as it is, as some matchers do not escape
/// that of an IRI.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_bytes.hpp"

namespace epitome::io {

class XmlTree;

/// An element, or a null node, of which everything is empty. Values come trimmed.
class XmlNode {
public:
    XmlNode() = default;
    XmlNode(XmlTree const* tree, std::size_t index) : tree_(tree), index_(index) {}

    [[nodiscard]] bool empty() const { return tree_ == nullptr; }
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::size_t line() const;
    /// What stands before its first child.
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::string_view attribute(std::string_view name) const;

    /// False if no element so far has an xml:base, which spares the search for one.
    [[nodiscard]] bool may_have_base() const;

    [[nodiscard]] XmlNode parent() const;
    [[nodiscard]] XmlNode first_child() const;
    [[nodiscard]] XmlNode next_sibling() const;
    /// The first child of that name.
    [[nodiscard]] XmlNode child(std::string_view name) const;

    /// Throws InputError, with the file and the line. The node must not be null.
    [[noreturn]] void refuse(std::string const& message) const;

private:
    XmlTree const* tree_ = nullptr;
    std::size_t index_ = 0;
};

/// The elements of one name, which are too many to be kept.
struct XmlRecords {
    std::string_view name;
    /// Gets each at its end. It is then dropped, and so is an element that held nothing else.
    std::function<void(XmlNode)> visit;
    FileBytes const* held = nullptr;  ///< If set, it gives back the memory of what has been read.
};

class XmlDocument {
public:
    /// Throws InputError unless `bytes` are well formed.
    XmlDocument(std::string_view bytes, Path const& path, XmlRecords const& records = {});
    XmlDocument(XmlDocument const&) = delete;
    XmlDocument& operator=(XmlDocument const&) = delete;
    ~XmlDocument();

    /// The elements of that name, at any depth and in order.
    [[nodiscard]] std::vector<XmlNode> all(std::string_view name) const;

private:
    std::unique_ptr<XmlTree> tree_;
};

[[nodiscard]] bool looks_like_xml(std::string_view text);

/// `text` for use in an attribute between double quotes.
[[nodiscard]] std::string xml_escaped(std::string_view text);

}  // namespace epitome::io

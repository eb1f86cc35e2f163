#include "correspondences/xml.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <libxml/SAX2.h>
#include <libxml/entities.h>
#include <libxml/parser.h>

#include "core/text.hpp"
#include "correspondences/xml_pattern.hpp"
#include "epitome/core/error.hpp"
#include "io/delimited.hpp"

namespace epitome::io {

/// The elements in the order of their start tags.
class XmlTree {
public:
    static constexpr std::size_t none = SIZE_MAX;
    static constexpr std::size_t repeated = SIZE_MAX;  ///< As the end of a stretch.

    struct Stretch {
        std::size_t start;
        std::size_t end;
    };
    struct Attribute {
        char const* name;
        Stretch value;
    };
    struct Node {
        char const* name;
        std::size_t parent;
        std::size_t end;  ///< The first element after its end tag, or `none` while it is open.
        std::size_t line;
        Stretch attributes;
        Stretch text;
        std::size_t first_value;  ///< How many bytes the values before it have.
        bool had_records;
    };

    [[nodiscard]] std::string_view value_of(Stretch stretch) const {
        return trimmed(stretch.end == repeated ? repeated_values[stretch.start]
                                               : std::string_view(values.data() + stretch.start,
                                                                  values.data() + stretch.end));
    }

    std::string file;
    bool has_bases = false;
    std::vector<Node> nodes;
    std::vector<Attribute> attributes;
    std::string values;
    /// While a record is repeated without the parser, the start of a stretch that is `repeated` is
    /// an index into these.
    std::span<std::string_view const> repeated_values;
    /// It owns the names.
    std::shared_ptr<xmlParserCtxt> parser;
};

namespace {

char const* letters_of(xmlChar const* text) {
    return reinterpret_cast<char const*>(text);
}

bool is_called(char const* own, std::string_view name) {
    for (char const letter : name) {
        if (*own++ != letter) {
            return false;
        }
    }
    return *own == '\0';
}

/// Tells which ampersands start no entity. It must be asked in the order of the text.
class BareAmpersands {
public:
    /// Starts anew at a place outside any CDATA section.
    explicit BareAmpersands(char const* start) : unscanned_(start) {}

    /// `rest` is the text that follows an ampersand.
    bool is_before(std::string_view rest) {
        auto const end = rest.find_first_of(";&=<>\"' \t\r\n");
        if (end != 0 && end != rest.npos && rest[end] == ';') {
            return false;
        }
        // In a CDATA section it needs no escape.
        std::string_view const before(std::exchange(unscanned_, rest.data()), rest.data());
        for (auto at = before.find_first_of("[]"); at != before.npos;
             at = before.find_first_of("[]", at + 1)) {
            is_in_cdata_ = is_in_cdata_ ? !before.substr(at).starts_with("]]>")
                                        : before.substr(at).starts_with("[CDATA[");
        }
        return !is_in_cdata_;
    }

private:
    char const* unscanned_;
    bool is_in_cdata_ = false;
};

/// Builds the tree from the parser's events.
class XmlBuilder {
public:
    XmlBuilder(std::string_view bytes, XmlTree& tree, XmlRecords const& records)
        : tree_(tree),
          records_(records),
          rest_(without_first_blanks(bytes)),
          unreleased_(bytes.data()),
          ampersands_(rest_.data()),
          is_wide_(rest_.substr(0, 4).find('\0') != rest_.npos),
          entity_budget_(most_growth * bytes.size()) {
        auto const declaration = lower_case(rest_.substr(0, rest_.find('>')));
        auto const says = [&](std::string_view word) {
            return declaration.find(word) != declaration.npos;
        };
        is_mislabelled_ = says("utf-16");
        may_repeat_ =
            records.visit && !is_wide_ && (is_mislabelled_ || says("utf-8") || !says("encoding"));
        xmlCreateIntSubset(entities_.get(), nullptr, nullptr, nullptr);
    }

    void parse() {
        auto handlers = make_handlers();
        tree_.parser.reset(xmlCreatePushParserCtxt(&handlers, this, nullptr, 0, nullptr),
                           [](xmlParserCtxt* parser) {
                               xmlFreeDoc(parser == nullptr ? nullptr : parser->myDoc);
                               xmlFreeParserCtxt(parser);
                           });
        if (!tree_.parser) {
            throw std::bad_alloc();
        }
        xmlCtxtUseOptions(tree_.parser.get(), XML_PARSE_NOENT | XML_PARSE_NONET |
                                                  (is_mislabelled_ ? XML_PARSE_IGNORE_ENC : 0));
        // Where records differ, the search for a pattern is mostly left out, lest it slow the
        // parser.
        constexpr int most_misses = 4;
        for (int misses = 0; !rest_.empty() && !failure_; misses %= most_misses + 1) {
            auto const block = rest_.substr(0, bytes_fed_at_once);
            misses =
                read_stretch(may_repeat_ && misses < most_misses ? through_record(block) : block)
                    ? 0
                    : misses + 1;
            release();
        }
        int const status = failure_ ? 0 : xmlParseChunk(tree_.parser.get(), nullptr, 0, 1);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (status != 0) {
            refuse("this is not well-formed XML");
        }
    }

private:
    static constexpr std::size_t most_growth = 100;

    static constexpr std::size_t bytes_fed_at_once = 1 << 16;

    /// Up to the first thing that looks like the end tag of a record, or else all of `text`.
    [[nodiscard]] std::string_view through_record(std::string_view text) const {
        auto const ending = std::string(records_.name) + '>';
        for (auto at = text.find(ending); at != text.npos; at = text.find(ending, at + 1)) {
            if (auto const tag = text.find_last_of("<>", at); tag < at && text[tag + 1] == '/') {
                return text.substr(0, at + ending.size());
            }
        }
        return text;
    }

    /// Hands so many bytes to the parser, with each bare ampersand escaped.
    void feed(std::size_t bytes) {
        auto const parse = [&](std::string_view text) {
            xmlParseChunk(tree_.parser.get(), text.data(), static_cast<int>(text.size()), 0);
        };
        for (char const* const end = rest_.data() + bytes; rest_.data() < end;) {
            std::string_view part(rest_.data(), end);
            auto const ampersand = is_wide_ ? part.npos : part.find('&');
            part = ampersand == part.npos ? part : part.substr(0, ampersand + 1);
            parse(part);
            rest_.remove_prefix(part.size());
            if (ampersand != part.npos && ampersands_.is_before(rest_)) {
                parse("amp;");
            }
        }
    }

    /// Parses `stretch`, with which the rest starts. If it leads from the end of one record to that
    /// of the next, its repetitions are read too, and the result says whether there were any.
    bool read_stretch(std::string_view stretch) {
        auto const earlier = records_seen_;
        first_opened_ = XmlTree::none;
        feed(stretch.size() - 1);
        auto const before_last_byte = records_seen_;
        feed(1);
        bool const follows_record = std::exchange(
            is_after_record_, records_seen_ > before_last_byte && record_ != XmlTree::none);
        if (!follows_record || !is_after_record_ || records_seen_ != earlier + 1 || !may_repeat_ ||
            failure_) {
            return false;
        }
        auto pattern = XmlPattern::of(stretch);
        if (!pattern || !lend_values(*pattern)) {
            return false;
        }
        auto const lines = static_cast<std::size_t>(std::ranges::count(stretch, '\n'));
        while (pattern->take_from(rest_)) {
            skipped_lines_ += lines;
            for (auto& node : std::span(tree_.nodes).subspan(std::min(first_opened_, record_))) {
                node.line += lines;
            }
            records_.visit({&tree_, record_});
            release();
        }
        ampersands_ = BareAmpersands(rest_.data());
        return rest_.data() != stretch.data() + stretch.size();
    }

    /// Lets the latest record show the pattern's values, if those are just its own.
    bool lend_values(XmlPattern const& pattern) {
        std::vector<XmlTree::Stretch*> places;
        for (auto& node : std::span(tree_.nodes).subspan(record_)) {
            for (auto i = node.attributes.start; i < node.attributes.end; ++i) {
                places.push_back(&tree_.attributes[i].value);
            }
            if (node.text.start != node.text.end) {
                places.push_back(&node.text);
            }
        }
        auto const is_same = [&](XmlTree::Stretch const* place, std::string_view value) {
            return tree_.value_of(*place) == trimmed(value);
        };
        if (!std::ranges::equal(places, pattern.values(), is_same)) {
            return false;
        }
        for (std::size_t i = 0; i < places.size(); ++i) {
            *places[i] = {i, XmlTree::repeated};
        }
        tree_.repeated_values = pattern.values();
        return true;
    }

    void release() {
        constexpr std::ptrdiff_t bytes_released_at_once = 1 << 20;
        if (records_.held != nullptr && rest_.data() - unreleased_ > bytes_released_at_once) {
            records_.held->release({std::exchange(unreleased_, rest_.data()), rest_.data()});
        }
    }

    static XmlBuilder& of(void* self) { return *static_cast<XmlBuilder*>(self); }

    /// No exception may pass through the parser, so the first is kept, and the input then ends.
    template <auto Method, class... Arguments>
    static void guarded(void* self, Arguments... arguments) {
        try {
            if (!of(self).failure_) {
                (of(self).*Method)(arguments...);
            }
        } catch (...) {
            of(self).failure_ = std::current_exception();
        }
    }

    static xmlSAXHandler make_handlers() {
        using Text = xmlChar const*;
        xmlSAXHandler handlers = {};
        handlers.initialized = XML_SAX2_MAGIC;
        handlers.startElementNs = [](void* self, Text name, Text, Text, int, Text*, int count, int,
                                     Text* attributes) {
            guarded<&XmlBuilder::open>(self, name, count, attributes);
        };
        handlers.endElementNs = [](void* self, Text, Text, Text) {
            guarded<&XmlBuilder::close>(self);
        };
        handlers.characters = guarded<&XmlBuilder::add_text, Text, int>;
        handlers.ignorableWhitespace = handlers.characters;
        handlers.internalSubset = [](void* self, Text, Text, Text) {
            of(self).is_in_doctype_ = true;
        };
        handlers.externalSubset = [](void* self, Text, Text, Text) {
            of(self).is_in_doctype_ = false;
        };
        handlers.entityDecl = [](void* self, Text name, int type, Text, Text, xmlChar* value) {
            guarded<&XmlBuilder::declare>(self, name, type, value);
        };
        // Declared attributes may have values that the text does not show.
        handlers.attributeDecl = [](void* self, Text, Text, int, int, Text,
                                    xmlEnumeration* choices) {
            of(self).may_repeat_ = false;
            xmlFreeEnumeration(choices);
        };
        handlers.getEntity = [](void* self, Text name) {
            xmlEntity* entity = nullptr;
            guarded<&XmlBuilder::find_entity>(self, name, &entity);
            return entity;
        };
        handlers.serror = [](void* self, auto error) { guarded<&XmlBuilder::report>(self, error); };
        return handlers;
    }

    /// XML allows nothing before its declaration, but people leave blank lines there.
    std::string_view without_first_blanks(std::string_view bytes) {
        auto const start =
            bytes.find_first_not_of(" \t\r\n", bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        if (start == bytes.npos || bytes[start] != '<') {
            return bytes;
        }
        skipped_lines_ = count_line_ends(bytes.substr(0, start));
        return bytes.substr(start);
    }

    [[nodiscard]] std::size_t line() const {
        return skipped_lines_ + static_cast<unsigned>(xmlSAX2GetLineNumber(tree_.parser.get()));
    }

    [[noreturn]] void refuse(std::string const& message) const {
        throw InputError({tree_.file, line()}, message);
    }

    [[noreturn]] void refuse_growth() const {
        refuse("entities refer to themselves, or give a text far longer than the file");
    }

    XmlTree::Stretch store(xmlChar const* first, xmlChar const* last) {
        auto const start = tree_.values.size();
        tree_.values.append(letters_of(first), last - first);
        return {start, tree_.values.size()};
    }

    /// Each attribute has its name, its prefix, its namespace, and both ends of its value.
    void open(xmlChar const* name, int count, xmlChar const** attribute) {
        constexpr std::size_t most_depth = 256;
        if (depth_++ > most_depth) {
            refuse(fmt::format("elements may nest {} deep", most_depth));
        }
        drop_record();
        auto const first = tree_.attributes.size();
        auto const first_value = tree_.values.size();
        for (int i = 0; i < count; ++i, attribute += 5) {
            tree_.has_bases = tree_.has_bases || is_called(letters_of(attribute[0]), "base");
            tree_.attributes.push_back(
                {letters_of(attribute[0]), store(attribute[3], attribute[4])});
        }
        auto const text = tree_.values.size();
        tree_.nodes.push_back({letters_of(name),
                               open_,
                               XmlTree::none,
                               line(),
                               {first, tree_.attributes.size()},
                               {text, text},
                               first_value,
                               false});
        open_ = tree_.nodes.size() - 1;
        first_opened_ = std::min(first_opened_, open_);
        has_root_ = true;
    }

    void add_text(xmlChar const* text, int size) {
        if (tree_.nodes.empty() || open_ + 1 != tree_.nodes.size()) {
            return;
        }
        auto& node = tree_.nodes.back();
        bool const is_indent =
            node.text.start == node.text.end &&
            std::all_of(text, text + size, [](xmlChar byte) { return byte <= ' '; });
        if (!node.had_records && !is_indent) {
            node.text.end = store(text, text + size).end;
        }
    }

    void close() {
        --depth_;
        drop_record();
        auto const index = open_;
        auto& node = tree_.nodes[index];
        node.end = tree_.nodes.size();
        open_ = node.parent;
        if (records_.visit && is_called(node.name, records_.name)) {
            record_ = index;
            ++records_seen_;
            records_.visit({&tree_, index});
        } else if (node.had_records && node.end == index + 1) {
            drop(index);
        }
    }

    /// A record stays until the next tag, so that it can be repeated.
    void drop_record() {
        if (record_ != XmlTree::none) {
            drop(std::exchange(record_, XmlTree::none));
        }
    }

    void drop(std::size_t index) {
        tree_.values.resize(tree_.nodes[index].first_value);
        tree_.attributes.resize(tree_.nodes[index].attributes.start);
        tree_.nodes.resize(index);
        if (open_ != XmlTree::none) {
            tree_.nodes[open_].had_records = true;
        }
    }

    /// The parser learns of no entity that lies outside the document.
    void declare(xmlChar const* name, int type, xmlChar const* value) {
        if (type == XML_INTERNAL_GENERAL_ENTITY) {
            if (xmlGetDocEntity(entities_.get(), name) == nullptr) {
                xmlAddDocEntity(entities_.get(), name, type, nullptr, nullptr, value);
            }
        } else {
            outside_.emplace(letters_of(name));
        }
    }

    void find_entity(xmlChar const* name, xmlEntity** found) {
        auto* const entity = xmlGetDocEntity(entities_.get(), name);
        if (entity == nullptr && !is_in_doctype_) {
            auto const quoted = excerpt(letters_of(name));
            refuse(outside_.contains(letters_of(name))
                       ? fmt::format("the entity {} lies outside this file, and none such is "
                                     "loaded. Write its value in the DOCTYPE",
                                     quoted)
                       : fmt::format("the entity {} is not declared", quoted));
        }
        std::size_t const cost = entity == nullptr ? 0 : entity->length + 1;
        if (cost > entity_budget_) {
            refuse_growth();
        }
        entity_budget_ -= cost;
        *found = entity;
    }

    /// Faults of namespaces are not fatal, and do no harm here.
    void report(xmlError const* error) const {
        if (error->level != XML_ERR_FATAL) {
            return;
        }
        if (error->code == XML_ERR_ENTITY_LOOP) {
            refuse_growth();
        }
        // The parser's own count of lines lacks those of the repeated records.
        if (error->code == XML_ERR_TAG_NAME_MISMATCH && open_ != XmlTree::none) {
            refuse(fmt::format("this is not well-formed XML: <{}> of line {} is not closed",
                               tree_.nodes[open_].name, tree_.nodes[open_].line));
        }
        std::string_view cause = error->message == nullptr ? "" : error->message;
        if (error->code == XML_ERR_DOCUMENT_END && open_ == XmlTree::none && has_root_) {
            refuse("more follows the end of the XML document. Keep each in a file of its own");
        }
        cause = error->code == XML_ERR_DOCUMENT_END ? "it ends too soon" : cause;
        refuse(fmt::format("this is not well-formed XML: {}", cause.substr(0, cause.find('\n'))));
    }

    XmlTree& tree_;
    XmlRecords const& records_;
    std::size_t skipped_lines_ = 0;
    std::string_view rest_;
    char const* unreleased_;
    BareAmpersands ampersands_;
    bool is_wide_;  ///< Whether the text is UTF-16 or UTF-32, in which bytes are no letters.
    std::size_t entity_budget_;  ///< How many more bytes entities may give.
    /// Whether single bytes claim to be UTF-16, as they do when .NET has written XML to a string.
    bool is_mislabelled_ = false;
    bool may_repeat_ = false;       ///< Whether an `XmlPattern` may stand in for the parser.
    bool is_after_record_ = false;  ///< Whether the parser has stopped at the end of a record.
    std::size_t records_seen_ = 0;
    std::size_t record_ = XmlTree::none;
    std::size_t first_opened_ = XmlTree::none;  ///< In the latest stretch.
    std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> entities_{xmlNewDoc(nullptr), xmlFreeDoc};
    std::set<std::string> outside_;
    bool is_in_doctype_ = false;
    bool has_root_ = false;
    std::size_t depth_ = 0;
    std::size_t open_ = XmlTree::none;
    std::exception_ptr failure_;
};

}  // namespace

std::string_view XmlNode::name() const {
    return empty() ? "" : tree_->nodes[index_].name;
}

std::size_t XmlNode::line() const {
    return empty() ? 0 : tree_->nodes[index_].line;
}

std::string_view XmlNode::text() const {
    return empty() ? "" : tree_->value_of(tree_->nodes[index_].text);
}

std::string_view XmlNode::attribute(std::string_view name) const {
    auto const [start, end] = empty() ? XmlTree::Stretch{} : tree_->nodes[index_].attributes;
    for (auto i = start; i < end; ++i) {
        if (is_called(tree_->attributes[i].name, name)) {
            return tree_->value_of(tree_->attributes[i].value);
        }
    }
    return {};
}

bool XmlNode::may_have_base() const {
    return !empty() && tree_->has_bases;
}

XmlNode XmlNode::parent() const {
    auto const index = empty() ? XmlTree::none : tree_->nodes[index_].parent;
    return index == XmlTree::none ? XmlNode() : XmlNode(tree_, index);
}

XmlNode XmlNode::first_child() const {
    bool const has_child =
        !empty() && index_ + 1 < tree_->nodes.size() && tree_->nodes[index_ + 1].parent == index_;
    return has_child ? XmlNode(tree_, index_ + 1) : XmlNode();
}

XmlNode XmlNode::next_sibling() const {
    auto const next = empty() ? XmlTree::none : tree_->nodes[index_].end;
    bool const is_sibling = !empty() && next < tree_->nodes.size() &&
                            tree_->nodes[next].parent == tree_->nodes[index_].parent;
    return is_sibling ? XmlNode(tree_, next) : XmlNode();
}

XmlNode XmlNode::child(std::string_view name) const {
    if (empty()) {
        return {};
    }
    auto const& nodes = tree_->nodes;
    for (auto i = index_ + 1; i < nodes.size() && nodes[i].parent == index_; i = nodes[i].end) {
        if (is_called(nodes[i].name, name)) {
            return {tree_, i};
        }
    }
    return {};
}

void XmlNode::refuse(std::string const& message) const {
    throw InputError({tree_->file, line()}, message);
}

XmlDocument::XmlDocument(std::string_view bytes, Path const& path, XmlRecords const& records)
    : tree_(std::make_unique<XmlTree>()) {
    static std::once_flag is_set_up;
    std::call_once(is_set_up, xmlInitParser);
    tree_->file = path.string();
    XmlBuilder(bytes, *tree_, records).parse();
}

XmlDocument::~XmlDocument() = default;

std::vector<XmlNode> XmlDocument::all(std::string_view name) const {
    std::vector<XmlNode> found;
    for (std::size_t index = 0; index < tree_->nodes.size(); ++index) {
        if (is_called(tree_->nodes[index].name, name)) {
            found.emplace_back(tree_.get(), index);
        }
    }
    return found;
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

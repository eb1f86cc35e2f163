/// Builds the tree from the parser's events, as yaml-cpp's own tree keeps repeated keys, ignores
/// merge keys and may hold cycles.
#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "config/yaml.hpp"
#include "core/text.hpp"

namespace epitome::config {
namespace {

using Kind = Node::Kind;

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_values = 200'000;
constexpr std::size_t max_keys = 1'000;
constexpr std::string_view merge_key = "<<";

/// The number of values in a tree. Long texts count as several, so that they are bounded too.
std::size_t weight_of(Node const& node) {
    constexpr std::size_t bytes_per_value = 256;
    std::size_t weight = 1 + (node.key.size() + node.scalar.size()) / bytes_per_value;
    for (auto const& child : node.children) {
        weight += weight_of(child);
    }
    return weight;
}

void set_key(Node& node, std::string const& key) {
    node.key = key;
    if (node.kind == Kind::list) {
        for (auto& item : node.children) {
            set_key(item, key);
        }
    }
}

void add_entry(Node& map, Node entry) {
    if (auto const* const first = map.find(entry.key)) {
        entry.reject(fmt::format("the key {} is repeated; it is also on line {}",
                                 excerpt(entry.key), first->location.line));
    }
    if (map.children.size() == max_keys) {
        entry.reject(fmt::format("more than {} keys in one map", max_keys));
    }
    map.children.push_back(std::move(entry));
}

/// A map's own keys win over merged ones, and an earlier merged map over a later.
void resolve_merge_key(Node& map) {
    auto const found = std::ranges::find(map.children, merge_key, &Node::key);
    if (found == map.children.end()) {
        return;
    }
    Node const merged = std::move(*found);
    map.children.erase(found);
    for (auto const& source : merged.items()) {
        if (source.kind != Kind::map) {
            merged.reject("'<<' merges a map or a list of maps");
        }
        for (auto const& entry : source.children) {
            if (map.find(entry.key) == nullptr) {
                add_entry(map, entry);
            }
        }
    }
}

class TreeBuilder final : public YAML::EventHandler {
public:
    explicit TreeBuilder(std::string source) : source_(std::move(source)) {
        root_.location.file = source_;
    }

    Node take_root() { return std::move(root_); }

    [[nodiscard]] Location location_of(YAML::Mark const& mark) const {
        return {source_, static_cast<std::size_t>(mark.line + 1)};
    }

    void OnDocumentStart(YAML::Mark const& /*mark*/) override {}
    void OnDocumentEnd() override {}

    void OnNull(YAML::Mark const& mark, YAML::anchor_t anchor) override {
        add_leaf({.location = location_of(mark)}, anchor);
    }

    void OnScalar(YAML::Mark const& mark, std::string const& tag, YAML::anchor_t anchor,
                  std::string const& text) override {
        add_leaf({.kind = Kind::scalar,
                  .location = location_of(mark),
                  .scalar = text,
                  .is_quoted = tag == "!"},
                 anchor);
    }

    void OnAlias(YAML::Mark const& mark, YAML::anchor_t anchor) override {
        auto const found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            throw InputError(location_of(mark),
                             "an alias cycle: this alias lies in its own anchor");
        }
        auto const& [value, top_level_key] = found->second;
        if (top_level_key) {
            open_.front().node.find(*top_level_key)->is_aliased = true;
        }
        count(weight_of(value), location_of(mark));
        attach(value, YAML::NullAnchor);
    }

    void OnSequenceStart(YAML::Mark const& mark, std::string const& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Kind::list, mark, anchor);
    }

    void OnMapStart(YAML::Mark const& mark, std::string const& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Kind::map, mark, anchor);
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Unfinished {
        Node node;
        YAML::anchor_t anchor;
        std::optional<Node> waiting_key;
    };

    struct Anchor {
        Node value;
        std::optional<std::string> top_level_key;
    };

    void count(std::size_t weight, Location const& location) {
        values_ += weight;
        if (values_ > max_values) {
            throw InputError(location, fmt::format("the config has more than {} values once its "
                                                   "aliases are expanded",
                                                   max_values));
        }
    }

    void add_leaf(Node leaf, YAML::anchor_t anchor) {
        count(weight_of(leaf), leaf.location);
        attach(std::move(leaf), anchor);
    }

    void open(Kind kind, YAML::Mark const& mark, YAML::anchor_t anchor) {
        if (open_.size() == max_depth) {
            throw InputError(location_of(mark), fmt::format("nested deeper than {}", max_depth));
        }
        count(1, location_of(mark));
        open_.push_back({{.kind = kind, .location = location_of(mark)}, anchor});
    }

    void close() {
        auto finished = std::move(open_.back());
        open_.pop_back();
        resolve_merge_key(finished.node);
        attach(std::move(finished.node), finished.anchor);
    }

    void attach(Node node, YAML::anchor_t anchor) {
        if (open_.empty()) {
            set_root(std::move(node));
            return;
        }
        auto& [parent, parent_anchor, key] = open_.back();
        if (anchor != YAML::NullAnchor) {
            bool const is_top_level = open_.size() == 1 && key;
            anchors_[anchor] = {node, is_top_level ? std::optional(key->scalar) : std::nullopt};
        }
        if (parent.kind == Kind::list) {
            parent.children.push_back(std::move(node));
        } else if (key) {
            set_key(node, key->scalar);
            node.location = key->location;
            key.reset();
            add_entry(parent, std::move(node));
        } else if (node.kind == Kind::scalar) {
            key = std::move(node);
        } else {
            node.reject("a key must be a name");
        }
    }

    void set_root(Node node) {
        if (node.kind == Kind::nothing) {
            return;
        }
        if (root_.kind != Kind::nothing) {
            node.reject("a second YAML document; put each experiment in a file of its own");
        }
        root_ = std::move(node);
    }

    std::string source_;
    Node root_;
    std::vector<Unfinished> open_;
    std::map<YAML::anchor_t, Anchor> anchors_;
    std::size_t values_ = 0;
};

/// YAML counts a lone carriage return as a line's end, but yaml-cpp does not.
std::string with_line_feeds(std::string_view text) {
    std::string fed(text);
    for (std::size_t i = 0; i < fed.size(); ++i) {
        if (fed[i] == '\r' && fed[i + 1] != '\n') {
            fed[i] = '\n';
        }
    }
    return fed;
}

/// Names a cause that an editor does not show.
std::string_view hint_for(std::string_view text) {
    if (text.find("\n\t") != std::string_view::npos) {
        return "; indent with spaces, not tabs";
    }
    if (text.find("\u00A0") != std::string_view::npos) {
        return "; replace the no-break spaces in the file with plain ones";
    }
    return "; check this line and the one above for their indentation and a space after the colon";
}

}  // namespace

Node parse_yaml(std::string_view text, std::string const& source) {
    std::istringstream stream(with_line_feeds(text));
    TreeBuilder builder(source);
    try {
        YAML::Parser parser(stream);
        // At a stray comma yaml-cpp yields empty documents for ever.
        constexpr int max_documents = 100;
        for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
            if (documents == max_documents) {
                throw InputError({source}, "not valid YAML: a comma outside brackets");
            }
        }
    } catch (YAML::Exception const& error) {
        throw InputError(builder.location_of(error.mark),
                         fmt::format("not valid YAML: {}{}", error.msg, hint_for(text)));
    }
    return builder.take_root();
}

}  // namespace epitome::config

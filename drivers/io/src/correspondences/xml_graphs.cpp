/// GraphML, GXL and GEXF, with the attributes of their nodes and edges.
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "core/names.hpp"
#include "correspondences/cells/row_numbers.hpp"
#include "correspondences/side_files.hpp"
#include "correspondences/xml.hpp"

namespace epitome::io {
namespace {

/// An attribute's values as they are written, one for each node or edge. A missing one is empty.
struct WrittenAttribute {
    std::vector<std::string> cells;
    bool is_text = false;  ///< As it is declared.
};

using WrittenAttributes = std::map<std::string, WrittenAttribute>;

/// What GraphML declares of the `data` that has a key's id.
struct DataKey {
    std::string name;
    std::string owner;
    bool is_text;
    std::string fallback;
};

class GraphReader {
public:
    GraphReader(std::string_view bytes, Path const& path) : xml_(bytes, path), path_(path) {
        auto const graphs = xml_.all("graph");
        if (graphs.empty()) {
            throw InputError({path.string()},
                             "this XML has no graph element: it is not GraphML or GXL");
        }
        is_gxl_ = !xml_.all("gxl").empty();
        if (is_gxl_ && graphs.size() > 1) {
            graphs[1].refuse("a second graph starts here. Keep each in a file of its own");
        }
        if (auto const others = xml_.all(is_gxl_ ? "rel" : "hyperedge"); !others.empty()) {
            others.front().refuse("a hyperedge: only edges between two nodes can be used");
        }
        auto const mode = graphs.front().attribute(is_gxl_ ? "edgemode" : "edgedefault");
        is_directed_ = mode == "directed" || mode == "defaultdirected" ||
                       graphs.front().attribute("defaultedgetype") == "directed";
        for (auto const key : xml_.all("attribute")) {  // GEXF's ids count within their class.
            std::string const owner(key.parent().attribute("class"));
            keys_[owner + ' ' + std::string(key.attribute("id"))] = {
                std::string(key.attribute("title")), owner, key.attribute("type") == "string",
                std::string(key.child("default").text())};
        }
        for (auto const key : xml_.all("key")) {
            std::string const id(key.attribute("id"));
            std::string const name(key.attribute("attr.name"));
            auto const type = key.attribute("attr.type");
            keys_[id] = {name.empty() ? id : name, std::string(key.attribute("for")),
                         type.empty() || type == "string",
                         std::string(key.child("default").text())};
        }
    }

    NamedGraph read(KnownElements const& known) {
        std::vector<std::string> ids;
        std::unordered_map<std::string, Element> numbers;
        for (auto const node : xml_.all("node")) {
            ids.push_back(required(node, "id"));
            numbers.emplace(ids.back(), ids.size() - 1);
        }
        auto of_nodes = attributes_of("node");
        NamedGraph graph{.name = path_.string(), .nodes = take_names(ids, of_nodes, known)};
        std::ranges::for_each(*graph.nodes, [&](auto& name) { name = known.spelling_of(name); });
        auto& numbered = graph.attributed.emplace(AttributedGraph{.nodes = ids.size()});
        for (auto const edge : xml_.all("edge")) {
            auto const end_at = [&](std::string_view side) {
                auto const id = required(edge, side);
                auto const found = numbers.find(id);
                if (found == numbers.end()) {
                    edge.refuse(fmt::format("an edge ends at '{}', which is not a node", id));
                }
                return found->second;
            };
            auto const from = end_at(is_gxl_ ? "from" : "source");
            auto const to = end_at(is_gxl_ ? "to" : "target");
            numbered.edges.emplace_back(from, to);
            graph.edges.add({(*graph.nodes)[from], (*graph.nodes)[to]});
            graph.lines.push_back(edge.line());
        }
        numbered.node_attributes = typed(of_nodes);
        numbered.edge_attributes = typed(attributes_of("edge"));
        numbered.directed = is_directed_;
        return graph;
    }

private:
    static std::string required(XmlNode element, std::string_view name) {
        std::string value(element.attribute(name));
        if (value.empty()) {
            element.refuse(fmt::format("this {} has no {}", element.name(), name));
        }
        return value;
    }

    struct WrittenValue {
        std::string name;
        bool is_text;
        std::string_view value;
    };

    [[nodiscard]] std::vector<WrittenValue> gexf_values_of(XmlNode element) const {
        std::vector<WrittenValue> values;
        for (auto each = element.child("attvalues").first_child(); !each.empty();
             each = each.next_sibling()) {
            auto const key =
                keys_.find(fmt::format("{} {}", element.name(), each.attribute("for")));
            if (key != keys_.end()) {
                values.push_back({key->second.name, key->second.is_text, each.attribute("value")});
            }
        }
        if (element.name() == "edge" && element.parent().name() == "edges") {
            auto const weight = element.attribute("weight");
            values.push_back({"weight", false, weight.empty() ? "1" : weight});
        }
        for (auto const* const axis : {"x", "y"}) {  // Flat layouts have a z too.
            if (auto const value = element.child("position").attribute(axis); !value.empty()) {
                values.push_back({axis, false, value});
            }
        }
        return values;
    }

    WrittenAttributes attributes_of(std::string_view owner) {
        constexpr std::size_t most_values = 50'000'000;
        auto const elements = xml_.all(owner);
        WrittenAttributes found;
        auto const cells_of = [&](std::string const& name, bool is_text) -> auto& {
            if (found.size() * elements.size() > most_values) {
                throw InputError({path_.string()},
                                 fmt::format("the {}s times their attributes are more than {}",
                                             owner, most_values));
            }
            found[name].is_text = is_text;
            found[name].cells.resize(elements.size());
            return found[name].cells;
        };
        for (auto const& [id, key] : keys_) {
            if (!key.fallback.empty() && (key.owner == owner || key.owner == "all")) {
                std::ranges::fill(cells_of(key.name, key.is_text), key.fallback);
            }
        }
        for (std::size_t row = 0; row < elements.size(); ++row) {
            for (auto child = elements[row].first_child(); !child.empty();
                 child = child.next_sibling()) {
                if (auto const key = keys_.find(child.attribute("key")); key != keys_.end()) {
                    cells_of(key->second.name, key->second.is_text)[row] = child.text();
                } else if (std::string const name(child.attribute("name")); !name.empty()) {
                    bool const is_text = same_name(child.first_child().name(), "string");
                    cells_of(name, is_text)[row] = child.first_child().text();
                }
            }
            for (auto const& [name, is_text, value] : gexf_values_of(elements[row])) {
                cells_of(name, is_text)[row] = value;
            }
        }
        return found;
    }

    /// The nodes' ids, unless an attribute names them as the known elements do, or as igraph does.
    /// An attribute that only names the nodes is taken out, or it would pass for evidence.
    static std::vector<std::string> take_names(std::vector<std::string> const& ids,
                                               WrittenAttributes& attributes,
                                               KnownElements const& known) {
        auto const count_known = [&](std::vector<std::string> const& names) {
            return std::ranges::count_if(names, [&](auto const& name) { return known.has(name); });
        };
        auto best = ids;
        std::erase_if(attributes, [&](auto const& entry) {
            auto const& [heading, attribute] = entry;
            auto const& cells = attribute.cells;
            std::unordered_set<std::string_view> const distinct(cells.begin(), cells.end());
            if (!heading_has_word(heading, {"name", "label", "id"}) || distinct.contains("") ||
                distinct.size() < cells.size()) {
                return false;
            }
            bool const is_igraph = known.size() == 0 && heading == "name" && ids.front() == "n0";
            if (count_known(cells) > count_known(best) || is_igraph) {
                best = cells;
            }
            return cells == ids || cells == best || !heading_has_word(heading, {"label"});
        });
        return best;
    }

    /// Text is numbers too if they are not all whole, as some programs write everything as text.
    static std::vector<Attribute> typed(WrittenAttributes const& written) {
        std::vector<Attribute> attributes;
        for (auto const& [name, attribute] : written) {
            std::vector<double> numbers;
            bool are_numbers = true;
            bool are_codes = attribute.is_text && !heading_has_word(name, {"x", "y", "z"});
            for (auto const& cell : attribute.cells) {
                auto const number = parse_number(cell);
                numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
                are_numbers = are_numbers && (number || cell.empty());
                are_codes = are_codes && (!number || *number == std::floor(*number));
            }
            attributes.push_back(are_numbers && !are_codes ? Attribute{name, std::move(numbers)}
                                                           : Attribute{name, {}, attribute.cells});
        }
        return attributes;
    }

    XmlDocument xml_;
    Path path_;
    bool is_gxl_ = false;
    bool is_directed_ = false;
    std::map<std::string, DataKey, std::less<>> keys_;
};

}  // namespace

NamedGraph read_xml_graph(std::string_view bytes, Path const& path, KnownElements const& nodes) {
    return GraphReader(bytes, path).read(nodes);
}

}  // namespace epitome::io

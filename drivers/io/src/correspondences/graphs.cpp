/// Graph files by their format, and GraphML.
#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "correspondences/row_numbers.hpp"
#include "correspondences/side_files.hpp"
#include "correspondences/xml.hpp"
#include "io/file_bytes.hpp"

namespace epitome::io {
namespace {

/// Each node's data under `key`, or nothing unless that tells all the nodes apart.
std::vector<std::string> node_data(std::span<XmlNode const> nodes, std::string_view key) {
    std::vector<std::string> values;
    std::unordered_set<std::string> seen;
    for (auto const node : nodes) {
        auto data = node.first_child();
        while (!data.empty() && data.attribute("key") != key) {
            data = data.next_sibling();
        }
        values.emplace_back(data.text());
        if (values.back().empty() || !seen.insert(values.back()).second) {
            return {};
        }
    }
    return values;
}

/// The nodes' ids, unless their names or labels have more of the known elements, as igraph's do.
std::vector<std::string> node_names(XmlDocument const& xml, std::vector<std::string> ids,
                                    KnownElements const& known) {
    auto const count_known = [&](std::vector<std::string> const& names) {
        return std::ranges::count_if(names, [&](auto const& name) { return known.has(name); });
    };
    auto const nodes = xml.all("node");
    auto best = std::move(ids);
    for (auto const key : xml.all("key")) {
        if (heading_has_word(std::string(key.attribute("attr.name")), {"name", "label", "id"})) {
            auto names = node_data(nodes, key.attribute("id"));
            if (count_known(names) > count_known(best)) {
                best = std::move(names);
            }
        }
    }
    return best;
}

NamedGraph read_graphml(std::string_view bytes, Path const& path, KnownElements const& known) {
    XmlDocument const xml(bytes, path);
    if (xml.all("graph").empty()) {
        throw InputError({path.string()}, "this XML has no graph element: it is not GraphML");
    }
    if (auto const hyperedges = xml.all("hyperedge"); !hyperedges.empty()) {
        hyperedges.front().refuse("a hyperedge: only edges between two nodes can be used");
    }
    auto const required = [&](XmlNode element, std::string_view name) {
        auto value = element.attribute(name);
        if (value.empty()) {
            element.refuse(fmt::format("this {} has no {}", element.name(), name));
        }
        return value;
    };
    std::vector<std::string> ids;
    for (auto const node : xml.all("node")) {
        ids.emplace_back(required(node, "id"));
    }
    NamedGraph graph{.name = path.string(), .nodes = node_names(xml, ids, known)};
    std::unordered_map<std::string_view, std::string_view> name_of_id;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        auto& name = (*graph.nodes)[i];
        name = known.spelling_of(name);
        name_of_id.emplace(ids[i], name);
    }
    auto const end_of = [&](XmlNode edge, std::string_view side) {
        auto const id = required(edge, side);
        auto const found = name_of_id.find(id);
        if (found == name_of_id.end()) {
            edge.refuse(fmt::format("an edge ends at '{}', which is not a node", id));
        }
        return found->second;
    };
    for (auto const edge : xml.all("edge")) {
        graph.edges.add({end_of(edge, "source"), end_of(edge, "target")});
        graph.lines.push_back(edge.line());
    }
    return graph;
}

void refuse_other_graph_formats(Path const& path) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> formats = {{
        {".gml", "GML"},
        {".net", "Pajek's format"},
        {".paj", "Pajek's format"},
        {".dot", "DOT"},
        {".gv", "DOT"},
        {".json", "JSON"},
        {".adjlist", "an adjacency list"},
        {".npy", "an array"},
    }};
    for (auto const& [extension, format] : formats) {
        if (extension_of(path) == extension) {
            throw InputError(
                {path.string()},
                fmt::format("{} is not supported for graphs. Save the graph as GraphML "
                            "or as a list of edges",
                            format));
        }
    }
}

}  // namespace

NamedGraph read_graph(Path const& path, KnownElements const& nodes, ReadingNotes& notes) {
    std::string const bytes(FileBytes(path).view());
    refuse_other_graph_formats(path);
    auto const extension = extension_of(path);
    if (extension == ".graphml" || extension == ".xml" || looks_like_xml(as_text(bytes, path))) {
        return read_graphml(bytes, path, nodes);
    }
    return read_edge_list(as_text(bytes, path), path, nodes, notes);
}

}  // namespace epitome::io

/// Graphs as GraphML and as lists of edges. Directions, weights and other data are left out.
#include <fmt/format.h>

#include "pair_layout.hpp"
#include "xml.hpp"

namespace epitome::io {
namespace {

detail::NamedGraph read_graphml(std::string bytes, Path const& path) {
    XmlDocument xml(std::move(bytes), path);
    if (xml.all("graph").empty()) {
        throw InputError({path.string()}, "this XML has no graph element: it is not GraphML");
    }
    if (auto const hyperedges = xml.all("hyperedge"); !hyperedges.empty()) {
        xml.refuse(hyperedges.front(), "a hyperedge: only edges between two nodes can be used");
    }
    auto const required = [&](pugi::xml_node element, std::string_view name) {
        auto value = xml.attribute(element, name);
        if (value.empty()) {
            xml.refuse(element, fmt::format("this {} has no {}", element.name(), name));
        }
        return value;
    };
    detail::NamedGraph graph{.name = path.string(), .nodes = std::vector<std::string>()};
    for (auto const node : xml.all("node")) {
        graph.nodes->push_back(required(node, "id"));
    }
    for (auto const edge : xml.all("edge")) {
        graph.edges.add({required(edge, "source"), required(edge, "target")});
        graph.lines.push_back(xml.line_of(edge));
    }
    return graph;
}

detail::NamedGraph read_edge_list(std::string_view text, Path const& path, ReadingNotes& notes) {
    constexpr std::size_t most_cells = 4;  // Two nodes, a weight and a time.
    auto const layout = find_layout(text, path, notes);
    detail::NamedGraph graph{path.string()};
    for (TableRows row(text, path); row.next();) {
        if (!layout.admits(row)) {
            continue;
        }
        if (layout.header.empty() && row.width() > most_cells && !row[2U].starts_with('{')) {
            row.refuse(
                fmt::format("this row has {} cells, but an edge is two nodes. Write one edge "
                            "a line, not an adjacency matrix or list",
                            row.width()));
        }
        if (row[layout.source].empty() || row[layout.target].empty()) {
            row.refuse("an edge needs two nodes, but one is empty");
        }
        graph.edges.add({row.name(layout.source), row.name(layout.target)});
        graph.lines.push_back(row.line());
    }
    return graph;
}

}  // namespace

detail::NamedGraph read_graph(Path const& path, ReadingNotes& notes) {
    auto bytes = read_bytes(path);
    auto const extension = extension_of(path);
    if (extension == ".graphml" || extension == ".xml" || looks_like_xml(as_text(bytes, path))) {
        return read_graphml(std::move(bytes), path);
    }
    return read_edge_list(as_text(bytes, path), path, notes);
}

}  // namespace epitome::io

#include "median/job/graph_problem.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondence/side_data.hpp"
#include "graph/comparison.hpp"

namespace epitome::detail {
namespace {

void number_ends_of_edges(NamedGraph& graph) {
    auto& nodes = graph.nodes ? *graph.nodes : graph.nodes.emplace();
    std::map<std::string, Element, std::less<>> numbers;
    for (auto const& name : nodes) {
        numbers.emplace(name, numbers.size());
    }
    auto const number_of = [&](std::string_view name) {
        auto const [entry, is_new] = numbers.emplace(name, numbers.size());
        if (is_new) {
            nodes.emplace_back(name);
        }
        return entry->second;
    };
    auto& numbered = graph.attributed.emplace();
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
        Element const from = number_of(graph.edges[i].source);
        numbered.edges.emplace_back(from, number_of(graph.edges[i].target));
    }
    numbered.nodes = nodes.size();
    numbered.edge_attributes = std::move(graph.edge_attributes);
}

void take_positions(AttributedGraph& graph) {
    auto& attributes = graph.node_attributes;
    std::vector<std::size_t> places;
    for (auto const* const axis : {"x", "y", "z"}) {
        auto const found = std::ranges::find_if(attributes, [&](Attribute const& attribute) {
            return same_name(attribute.name, axis) && attribute.numbers.size() == graph.nodes;
        });
        if (found == attributes.end()) {
            break;
        }
        places.push_back(found - attributes.begin());
    }
    if (places.size() < 2 || graph.positions.columns() > 0) {
        return;
    }
    graph.positions = {graph.nodes, places.size()};
    for (std::size_t d = 0; d < places.size(); ++d) {
        for (std::size_t node = 0; node < graph.nodes; ++node) {
            graph.positions(node, d) = attributes[places[d]].numbers[node];
        }
    }
    std::ranges::sort(places, std::greater{});
    for (auto const place : places) {
        attributes.erase(attributes.begin() + static_cast<std::ptrdiff_t>(place));
    }
}

/// A square of numbers that is symmetric, or has nothing on its diagonal, is an adjacency matrix.
/// As attributes, its columns would be compared in the very order that is sought.
void take_adjacency_matrix(AttributedGraph& graph) {
    auto const& columns = graph.node_attributes;
    std::size_t const n = graph.nodes;
    auto const is_full = [&](Attribute const& column) { return column.numbers.size() == n; };
    if (!graph.edges.empty() || graph.positions.columns() > 0 || n < 4 || columns.size() != n ||
        !std::ranges::all_of(columns, is_full)) {
        return;
    }
    auto const at = [&](std::size_t i, std::size_t j) {
        return std::isnan(columns[j].numbers[i]) ? 0 : columns[j].numbers[i];
    };
    constexpr double rounding = 1e-6;
    bool is_symmetric = true;
    bool has_loops = false;
    for (std::size_t i = 0; i < n; ++i) {
        has_loops = has_loops || at(i, i) != 0;
        for (std::size_t j = 0; j < i && is_symmetric; ++j) {
            is_symmetric = std::abs(at(i, j) - at(j, i)) <= rounding * std::abs(at(i, j));
        }
    }
    Attribute weights{"weight"};
    for (std::size_t i = 0; i < n && (is_symmetric || !has_loops); ++i) {
        for (std::size_t j = is_symmetric ? i : 0; j < n; ++j) {
            if (i != j && at(i, j) != 0) {
                graph.edges.emplace_back(i, j);
                weights.numbers.push_back(at(i, j));
            }
        }
    }
    if (!graph.edges.empty()) {
        graph.node_attributes.clear();
        graph.edge_attributes = {std::move(weights)};
        graph.directed = !is_symmetric;
    }
}

std::vector<Attribute> with_entries(std::vector<Attribute> const& attributes,
                                    std::span<std::size_t const> entries) {
    std::vector<Attribute> kept;
    for (auto const& [name, numbers, labels] : attributes) {
        auto& own = kept.emplace_back(Attribute{name});
        for (auto const entry : entries) {
            labels.empty() ? own.numbers.push_back(numbers[entry])
                           : own.labels.push_back(labels[entry]);
        }
    }
    return kept;
}

bool is_edge_list(NamedGraph const& graph) {
    return !graph.attributed && !graph.nodes;
}

/// Takes a graph out of the problem. The bare edges of a list stay, so that their names are checked
/// against those of the inputs.
NamedGraph take_graph(std::optional<NamedGraph>& graph, std::string const& side) {
    if (!graph) {
        throw InputError("the distance graph needs both graphs, so give " +
                         mention(side + "-graph"));
    }
    NamedGraph whole = *std::exchange(graph, {});
    if (is_edge_list(whole)) {
        graph = {whole.name, whole.edges, whole.lines};
    }
    return whole;
}

}  // namespace

NamedGraph completed(NamedGraph graph, int base, ElementNames const& elements,
                     std::string_view side) {
    if (is_edge_list(graph)) {
        auto& nodes = graph.nodes.emplace();
        for (Element element = 0; std::cmp_less(element, elements.size()); ++element) {
            nodes.push_back(elements[element]);
        }
        number_ends_of_edges(graph);
        graph.attributed = graph_on(graph, elements);
        nodes.resize(elements.size());
    }
    graph = completed(std::move(graph), base);
    check_are_nodes(elements, graph, side);
    return graph;
}

NamedGraph completed(NamedGraph graph, int base) {
    if (!graph.attributed) {
        number_ends_of_edges(graph);
    }
    take_positions(*graph.attributed);
    take_adjacency_matrix(*graph.attributed);
    check_graph(*graph.attributed, graph.name);
    if (!graph.nodes) {
        graph.nodes.emplace();
        for (std::size_t node = 0; node < graph.attributed->nodes; ++node) {
            graph.nodes->push_back(std::to_string(node + base));
        }
    }
    std::set<std::string_view> seen;
    for (auto const& name : *graph.nodes) {
        if (!seen.insert(name).second) {
            throw InputError({graph.name}, "two nodes are called " + excerpt(name));
        }
    }
    if (seen.size() != graph.attributed->nodes) {
        throw InputError({graph.name}, "the graph needs one name for each node");
    }
    return graph;
}

AttributedGraph graph_on(NamedGraph const& graph, ElementNames const& elements) {
    auto const& whole = *graph.attributed;
    Correspondence numbers(whole.nodes);
    std::vector<std::size_t> nodes(elements.size());
    for (std::size_t node = 0; node < whole.nodes; ++node) {
        if (numbers[node] = elements.find((*graph.nodes)[node]); numbers[node] != unmatched) {
            nodes[numbers[node]] = node;
        }
    }
    AttributedGraph part{.nodes = nodes.size(),
                         .positions = {nodes.size(), whole.positions.columns()},
                         .node_attributes = with_entries(whole.node_attributes, nodes),
                         .directed = whole.directed};
    for (std::size_t node = 0; node < nodes.size() && whole.positions.columns() > 0; ++node) {
        std::ranges::copy(whole.positions.row(nodes[node]), part.positions.row(node).begin());
    }
    std::vector<std::size_t> edges;
    for (std::size_t edge = 0; edge < whole.edges.size(); ++edge) {
        if (auto const [a, b] = whole.edges[edge]; std::min(numbers[a], numbers[b]) != unmatched) {
            part.edges.emplace_back(numbers[a], numbers[b]);
            edges.push_back(edge);
        }
    }
    part.edge_attributes = with_entries(whole.edge_attributes, edges);
    return part;
}

std::vector<Message> warnings_of_unshared(NamedGraph const& source, NamedGraph const& target) {
    auto const contents = [](AttributedGraph const& graph) {
        std::set<std::string> parts;
        for (auto const& attribute : graph.node_attributes) {
            parts.insert("the nodes' attribute " + excerpt(attribute.name));
        }
        for (auto const& attribute : graph.edge_attributes) {
            parts.insert("the edges' attribute " + excerpt(attribute.name));
        }
        if (graph.positions.columns() > 0) {
            parts.insert("positions");
        }
        if (!graph.edges.empty()) {
            parts.insert("edges");
        }
        return parts;
    };
    std::vector<Message> warnings;
    for (auto const& [one, other] : {std::pair(&source, &target), {&target, &source}}) {
        std::vector<std::string> own;
        std::ranges::set_difference(contents(*one->attributed), contents(*other->attributed),
                                    std::back_inserter(own));
        if (!own.empty()) {
            own.resize(std::min<std::size_t>(own.size(), 5));
            warnings.emplace_back(
                Location{one->name},
                fmt::format("left out, as the other graph has none: {}", fmt::join(own, ", ")));
        }
    }
    return warnings;
}

NumberedProblem number_on_graphs(NamedProblem problem) {
    auto source = take_graph(problem.source_graph, "source");
    auto target = take_graph(problem.target_graph, "target");
    auto reference = std::exchange(problem.reference, {});
    auto const given_base = problem.base;
    auto numbered = number_elements(std::move(problem));
    int const base = given_base.value_or(numbered.base.value_or(0));
    source = completed(std::move(source), base, numbered.sources, "source");
    target = completed(std::move(target), base, numbered.targets, "target");
    ElementNames sources(*source.nodes);
    ElementNames targets(*target.nodes);
    auto const source_numbers = numbered.sources.found_in(sources);
    auto const target_numbers = numbered.targets.found_in(targets);

    auto const& inputs = numbered.inputs;
    Matrix<Element> images(inputs.size(), sources.size(), unmatched);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (std::size_t i = 0; i < inputs.sources(); ++i) {
            images(k, source_numbers[i]) =
                inputs[k][i] == unmatched ? unmatched : target_numbers[inputs[k][i]];
        }
        for (auto& [from, to] : numbered.origins[k].conflicting) {
            from = source_numbers[from];
            to = target_numbers[to];
        }
    }
    numbered.inputs = {
        std::move(images), targets.size(), {inputs.weights().begin(), inputs.weights().end()}};
    numbered.graphs = std::make_shared<AttributedGraphs const>(
        AttributedGraphs{graph_on(source, sources), graph_on(target, targets)});
    numbered.source_graph = numbered.graphs->source.edges;
    numbered.target_graph = numbered.graphs->target.edges;
    numbered.sources = std::move(sources);
    numbered.targets = std::move(targets);
    std::ranges::move(warnings_of_unshared(source, target), std::back_inserter(numbered.warnings));
    if (reference) {
        numbered.reference = number_reference(std::move(*reference), numbered.sources,
                                              numbered.targets, numbered.base, numbered.warnings);
    }
    return numbered;
}

}  // namespace epitome::detail

/// `match` and `weighted_means`, on what _graphs.py and _correspondences.py prepare.
#include "core/names.hpp"
#include "correspondences.hpp"
#include "epitome/median/registry.hpp"
#include "io/match_input.hpp"
#include "median/job/graph_problem.hpp"
#include "median/job/named_median.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

/// Each is a name with an array of numbers or a list of labels.
std::vector<Attribute> attributes_from(py::dict const& given) {
    std::vector<Attribute> attributes;
    for (auto const& [name, values] : given) {
        auto& attribute = attributes.emplace_back(Attribute{name.cast<std::string>()});
        if (py::isinstance<py::list>(values)) {
            attribute.labels = values.cast<std::vector<std::string>>();
        } else {
            auto const numbers = values.cast<Array<double>>();
            attribute.numbers.assign(numbers.data(), numbers.data() + numbers.size());
        }
    }
    return attributes;
}

NamedGraph graph_of_parts(std::string name, std::size_t nodes,
                          std::optional<std::vector<std::string>> names, EdgeList edges,
                          Array<double> const& positions, py::dict const& of_nodes,
                          py::dict const& of_edges, bool directed) {
    NamedGraph graph{.name = std::move(name), .nodes = std::move(names)};
    for (auto const& [from, to] : edges) {
        graph.edges.add({graph.nodes ? graph.nodes->at(from) : std::to_string(from),
                         graph.nodes ? graph.nodes->at(to) : std::to_string(to)});
    }
    graph.attributed = {nodes,
                        matrix_of(positions),
                        attributes_from(of_nodes),
                        std::move(edges),
                        attributes_from(of_edges),
                        directed};
    return graph;
}

py::tuple graph_of_file(std::string const& path) {
    GraphsToMatch graphs;
    io::ReadingNotes notes;
    without_gil([&] { io::read_graphs({.source = path}, graphs, notes); });
    return py::make_tuple(std::move(graphs.source), notes.warnings);
}

/// A median's graph, which is read in the light of the inputs' names.
py::tuple side_graph_of_file(std::string const& path, bool is_source, py::dict const& data) {
    NamedProblem problem = problem_from(data);
    io::MedianFiles files{.text = {.header = false}};
    (is_source ? files.source_graph : files.target_graph) = path;
    io::ReadingNotes notes;
    without_gil([&] { io::read_problem(files, problem, notes); });
    return py::make_tuple(is_source ? problem.source_graph : problem.target_graph, notes.warnings);
}

py::tuple graph_of_edges(std::string name, std::vector<std::string> header,
                         py::list const& columns) {
    io::ReadingNotes notes;
    auto graph = io::edges_of_frame(
        {std::move(name), std::move(header), TextColumns(columns).texts()}, notes);
    return py::make_tuple(std::move(graph), notes.warnings);
}

py::dict solve_match(NamedGraph source, NamedGraph target, py::dict const& data,
                     py::dict const& given, py::object const& on_names) {
    MatchRequest request{{std::move(source), std::move(target), problem_from(data).reference},
                         {.execution = interruptible(given)}};
    set_options(given, options_of(request));
    auto const report = without_gil([&] { return run_match(std::move(request)); });
    on_names(names_of(report.problem.sources), names_of(report.problem.targets));
    auto answer = answer_of(report);
    answer["matchers"] = epitome::names_of(report.problem.origins);
    return answer;
}

std::vector<Correspondence> means_of_two(py::dict const& data, py::dict const& given, int count,
                                         py::object const& on_names) {
    auto named = problem_from(data);
    MedianOptions options{.execution = interruptible(given)};
    set_options(given, options_of(named) + options_of(options));
    auto const problem = traits_of_distance(options.distance).compares_graphs
                             ? detail::number_on_graphs(std::move(named))
                             : number_elements(std::move(named));
    on_names(names_of(problem.sources), names_of(problem.targets));
    return without_gil([&] {
        return weighted_means(problem.inputs, count, with_side_data(std::move(options), problem));
    });
}

}  // namespace

void bind_match(py::module_& module) {
    py::class_<NamedGraph>(module, "Graph").def("names", [](NamedGraph const& graph) {
        py::list names;
        for (auto const& name : graph.nodes.value_or(std::vector<std::string>())) {
            names.append(text_of(name));
        }
        for (std::size_t i = 0; !graph.nodes && !graph.attributed && i < graph.edges.size(); ++i) {
            names.append(text_of(std::string(graph.edges[i].source)));
            names.append(text_of(std::string(graph.edges[i].target)));
        }
        return names;
    });
    module.attr("edge_headings") = io::edge_headings;
    module.def("graph_of_parts", &graph_of_parts);
    module.def("graph_of_file", &graph_of_file);
    module.def("side_graph_of_file", &side_graph_of_file);
    module.def("graph_of_edges", &graph_of_edges);
    module.def("graph_of_table", [](NamedTable table, std::string name) {
        table.name = std::move(name);
        return py::make_tuple(graph_of_points(table), column_of_names(table));
    });
    module.def("match", &solve_match);
    module.def("weighted_means", &means_of_two);
}

}  // namespace epitome::python

#include "workloads/median_graphs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <boost/serialization/utility.hpp>

#include "experiments/bytes.hpp"
#include "io/match_input.hpp"
#include "settings/option_keys.hpp"

namespace epitome {

template <class Archive>
void serialize(Archive& archive, Attribute& attribute, unsigned /*version*/) {
    archive& attribute.name& attribute.numbers& attribute.labels;
}

template <class Archive>
void serialize(Archive& archive, AttributedGraph& graph, unsigned /*version*/) {
    auto dimensions = graph.positions.columns();
    std::vector<double> positions(graph.positions.values().begin(), graph.positions.values().end());
    archive& graph.nodes& dimensions& positions& graph.node_attributes& graph.edges& graph
        .edge_attributes& graph.directed;
    if constexpr (Archive::is_loading::value) {
        graph.positions = {std::move(positions), graph.nodes, dimensions};
    }
}

namespace experiments {
namespace {

/// A row for each of `rows` entries: `leading`, and then a column for each attribute that both
/// graphs have. A label becomes its place among those of both graphs.
Argument table_argument(MatrixView<double> leading, std::size_t rows,
                        std::vector<Attribute> const& own, std::vector<Attribute> const& others) {
    std::map<std::string, std::vector<double>> columns;
    for (auto const& attribute : own) {
        auto const other = std::ranges::find(others, attribute.name, &Attribute::name);
        if (other == others.end()) {
            continue;
        }
        auto& column = columns[attribute.name] = attribute.numbers;
        auto labels = attribute.labels;
        labels.insert(labels.end(), other->labels.begin(), other->labels.end());
        std::ranges::sort(labels);
        labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
        for (auto const& label : attribute.labels) {
            column.push_back(
                static_cast<double>(std::ranges::lower_bound(labels, label) - labels.begin()));
        }
    }
    std::vector<double> values;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t d = 0; d < leading.columns(); ++d) {
            values.push_back(leading(row, d));
        }
        for (auto const& [name, column] : columns) {
            values.push_back(column[row]);
        }
    }
    return array_argument<double>(values, {rows, leading.columns() + columns.size()});
}

OwnCall call_on(AttributedGraphs const& graphs, std::uint64_t seed) {
    OwnCall call{.seed = seed};
    for (std::string const side : {"source", "target"}) {
        auto const& own = side == "source" ? graphs.source : graphs.target;
        auto const& other = side == "source" ? graphs.target : graphs.source;
        call.positional.push_back(
            {side,
             table_argument(own.positions, own.nodes, own.node_attributes, other.node_attributes)});
        call.offered.push_back({side + "_graph", pairs_argument(own.edges)});
        call.offered.push_back(
            {side + "_edge_attributes",
             table_argument({}, own.edges.size(), own.edge_attributes, other.edge_attributes)});
    }
    return call;
}

MatrixView<double> matrix_in(Numbers const& array) {
    return {array.values.data(), array.shape.at(0), array.shape.at(1)};
}

std::vector<Attribute> attributes_from(Numbers const& numbers, Numbers const& labels) {
    auto attributes = attributes_in_columns(matrix_in(numbers));
    for (auto const& codes : attributes_in_columns(matrix_in(labels))) {
        auto& attribute = attributes.emplace_back(Attribute{"label " + codes.name});
        for (double const code : codes.numbers) {
            attribute.labels.push_back(fmt::to_string(code));
        }
    }
    return attributes;
}

AttributedGraph graph_from(std::span<Numbers const> arrays) {
    auto const positions = matrix_in(arrays[0]);
    AttributedGraph graph{.nodes = positions.rows(),
                          .positions = {arrays[0].values, positions.rows(), positions.columns()},
                          .node_attributes = attributes_from(arrays[1], arrays[2]),
                          .edge_attributes = attributes_from(arrays[4], arrays[5]),
                          .directed = arrays[6].values.at(0) != 0};
    auto const ends = whole_numbers(arrays[3], "the generator");
    for (std::size_t k = 0; k + 1 < ends.size(); k += 2) {
        graph.edges.emplace_back(ends[k], ends[k + 1]);
    }
    return graph;
}

}  // namespace

DataSet load_graph_pair(Settings const& instance) {
    auto paths = instance.paths("pairs");
    if (paths.size() != 2 && paths.size() != 3) {
        instance.reject("pairs", "each pair is a source, a target and perhaps a reference");
    }
    paths.resize(3);
    io::MatchFiles files{paths[0], paths[1], paths[2]};
    set_options(instance, options_of(files.text));
    GraphsToMatch graphs{
        .ignore = instance.has("ignore") ? instance.names("ignore") : std::vector<std::string>(),
        .base = instance.has("base") ? static_cast<int>(instance.integer("base")) : 0};
    io::ReadingNotes notes;
    io::read_graphs(files, graphs, notes);
    auto const problem = number_graphs(std::move(graphs));
    std::ranges::copy(problem.warnings, std::back_inserter(notes.warnings));
    auto const truth = problem.reference.value_or(Reference());
    return {to_bytes(problem.graphs->source, problem.graphs->target, problem.reference.has_value(),
                     truth.pairs, truth.size, truth.undecided),
            std::move(notes.warnings)};
}

NumberedProblem unpack_graph_pair(std::string_view bytes) {
    AttributedGraphs graphs;
    bool has_reference = false;
    Reference truth;
    from_bytes(bytes, graphs.source, graphs.target, has_reference, truth.pairs, truth.size,
               truth.undecided);
    return {.inputs = {{1, graphs.source.nodes, unmatched}, graphs.target.nodes},
            .sources = ElementNames::counted_from(0, graphs.source.nodes),
            .targets = ElementNames::counted_from(0, graphs.target.nodes),
            .reference = has_reference ? std::optional(std::move(truth)) : std::nullopt,
            .source_graph = graphs.source.edges,
            .target_graph = graphs.target.edges,
            .graphs = std::make_shared<AttributedGraphs const>(std::move(graphs))};
}

std::string bytes_of_graphs(AttributedGraphs const* graphs) {
    return graphs == nullptr ? "" : to_bytes(graphs->source, graphs->target);
}

std::shared_ptr<AttributedGraphs const> graphs_in(std::string_view bytes) {
    if (bytes.empty()) {
        return {};
    }
    auto graphs = std::make_shared<AttributedGraphs>();
    from_bytes(bytes, graphs->source, graphs->target);
    return graphs;
}

AttributedGraphs graphs_from(std::span<Numbers const> arrays) {
    return {graph_from(arrays.first(arrays.size() / 2)),
            graph_from(arrays.last(arrays.size() / 2))};
}

std::vector<MatcherOutput> outputs_of(std::span<std::string const> names,
                                      AttributedGraphs const& graphs, std::uint64_t seed,
                                      OwnFunctions const& own, Execution const& execution) {
    MatchOptions options{.matchers = {}, .seed = seed, .execution = execution};
    std::vector<MatcherOutput> of_user;
    for (auto const& name : names) {
        auto const title = "matcher " + name;
        if (!own.has(title)) {
            options.matchers.push_back(name);
            continue;
        }
        auto const reply = own.call(title, call_on(graphs, seed), execution);
        of_user.push_back({name, whole_numbers(reply.numbers, "the " + title), reply.seconds});
        check_matcher_output(of_user.back(), graphs);
    }
    auto outputs = run_matchers(graphs, options);
    outputs.insert(outputs.end(), of_user.begin(), of_user.end());
    return outputs;
}

}  // namespace experiments
}  // namespace epitome

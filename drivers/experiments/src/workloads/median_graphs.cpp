#include "workloads/median_graphs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace epitome::experiments {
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

Call call_on(AttributedGraphs const& graphs, std::uint64_t seed) {
    Call call{.seed = seed};
    for (std::string const side : {"source", "target"}) {
        auto const& own = side == "source" ? graphs.source : graphs.target;
        auto const& other = side == "source" ? graphs.target : graphs.source;
        call.positional.push_back(
            {side,
             table_argument(own.positions, own.nodes, own.node_attributes, other.node_attributes)});
        call.keywords.push_back({side + "_graph", pairs_argument(own.edges)});
        call.keywords.push_back(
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
        if (!own.contains(title)) {
            options.matchers.push_back(name);
            continue;
        }
        auto const reply = own.at(title)(call_on(graphs, seed), execution);
        of_user.push_back(
            {name, whole_numbers(reply.arrays.front(), "the " + title), reply.seconds});
        check_matcher_output(of_user.back(), graphs);
    }
    auto outputs = run_matchers(graphs, options);
    outputs.insert(outputs.end(), of_user.begin(), of_user.end());
    return outputs;
}

}  // namespace epitome::experiments

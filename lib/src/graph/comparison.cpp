#include "graph/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/transposed.hpp"

namespace epitome {

std::vector<Attribute> attributes_in_columns(MatrixView<double> values) {
    std::vector<Attribute> attributes;
    Matrix<double> const columns = transposed(values);
    for (std::size_t j = 0; j < columns.rows(); ++j) {
        attributes.push_back(
            {std::to_string(j + 1), {columns.row(j).begin(), columns.row(j).end()}});
    }
    return attributes;
}

AttributedGraph AttributedGraph::of_points(MatrixView<double> points) {
    if (points.columns() > 3) {
        return {.nodes = points.rows(), .node_attributes = attributes_in_columns(points)};
    }
    return {points.rows(),
            {{points.values().begin(), points.values().end()}, points.rows(), points.columns()}};
}

namespace detail {
namespace {

/// Squares and sums of such numbers stay finite.
constexpr double largest_number = 1e100;

void check_attributes_of(std::vector<Attribute> const& attributes, std::size_t rows,
                         std::string const& graph, std::string_view owner) {
    if (attributes.size() > max_graph_attributes) {
        throw InputError({graph}, fmt::format("the {}s have {} attributes, and the limit is {}",
                                              owner, attributes.size(), max_graph_attributes));
    }
    for (auto const& [name, numbers, labels] : attributes) {
        if (numbers.size() + labels.size() != rows || (!numbers.empty() && !labels.empty())) {
            throw InputError({graph}, fmt::format("the attribute '{}' needs either a number or a "
                                                  "label for each of the {} {}s",
                                                  name, rows, owner));
        }
        if (std::ranges::any_of(numbers, [](double x) { return std::abs(x) > largest_number; })) {
            throw InputError({graph}, fmt::format("the attribute '{}' has a value above {} in size",
                                                  name, largest_number));
        }
    }
}

Matrix<double> normalised(Matrix<double> points) {
    constexpr double outlier_ratio = 16;  // Of a squared radius to the median one.
    std::size_t const n = points.rows();
    std::vector<double> centre(points.columns());
    std::vector<double> scratch(n);
    auto const median_of_scratch = [&] {
        std::ranges::nth_element(scratch, scratch.begin() + n / 2);
        return scratch[n / 2];
    };
    for (std::size_t d = 0; d < centre.size(); ++d) {
        for (std::size_t i = 0; i < n; ++i) {
            scratch[i] = points(i, d);
        }
        centre[d] = median_of_scratch();
    }
    for (std::size_t i = 0; i < n; ++i) {
        scratch[i] = squared_gap(points.row(i), centre);
    }
    double const reach = outlier_ratio * median_of_scratch();
    std::vector<std::size_t> near;
    for (std::size_t i = 0; i < n; ++i) {
        if (reach == 0 || squared_gap(points.row(i), centre) <= reach) {
            near.push_back(i);
        }
    }
    auto const count = static_cast<double>(near.size());
    double mean_square = 0;
    for (std::size_t d = 0; d < centre.size(); ++d) {
        centre[d] = 0;
        for (auto const i : near) {
            centre[d] += points(i, d) / count;
        }
    }
    for (auto const i : near) {
        mean_square += squared_gap(points.row(i), centre) / count / std::ssize(centre);
    }
    constexpr double farthest = 1e6;  // Keeps the sums of a fit accurate.
    double const scale = mean_square > 0 ? std::sqrt(mean_square) : 1;
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t d = 0; d < centre.size(); ++d) {
            points(i, d) = std::clamp((points(i, d) - centre[d]) / scale, -farthest, farthest);
        }
    }
    return points;
}

EdgeList nearest_neighbours(MatrixView<double> points) {
    std::size_t const count = std::min<std::size_t>(6, points.rows() - 1);
    EdgeList edges;
    std::vector<std::pair<double, Element>> nearest;
    for (Element i = 0; std::cmp_less(i, points.rows()) && count > 0; ++i) {
        nearest.clear();
        for (Element j = 0; std::cmp_less(j, points.rows()); ++j) {
            std::pair const entry(squared_gap(points.row(i), points.row(j)), j);
            if (j != i && (nearest.size() < count || entry < nearest.back())) {
                nearest.insert(std::ranges::lower_bound(nearest, entry), entry);
                nearest.resize(std::min(nearest.size(), count));
            }
        }
        for (auto const& [gap, j] : nearest) {
            edges.emplace_back(i, j);
        }
    }
    return edges;
}

/// Gathers the columns of both graphs' features. In each, the source's rows come first.
class FeatureColumns {
public:
    /// The rows say which entry of an attribute each node or arc takes.
    FeatureColumns(std::vector<std::size_t> source_rows, std::vector<std::size_t> target_rows)
        : rows_{std::move(source_rows), std::move(target_rows)} {}

    void add_shared(std::vector<Attribute> const& source, std::vector<Attribute> const& target) {
        std::map<std::string_view, std::array<Attribute const*, 2>> by_name;
        for (int side = 0; side < 2; ++side) {
            for (auto const& attribute : side == 0 ? source : target) {
                by_name[attribute.name][side] = &attribute;
            }
        }
        for (auto const& [name, both] : by_name) {
            if (both[0] != nullptr && both[1] != nullptr) {
                both[0]->labels.empty() && both[1]->labels.empty() ? add_numbers(both)
                                                                   : add_labels(both);
            }
        }
    }

    /// A column that is the same everywhere says nothing, and is left out.
    void add_codes(std::vector<std::int32_t> codes) {
        if (std::ranges::adjacent_find(codes, std::not_equal_to{}) != codes.end()) {
            labels_.push_back(std::move(codes));
        }
    }

    [[nodiscard]] Features of_side(int side) const {
        return {matrix_of(numbers_, side), matrix_of(labels_, side)};
    }

private:
    void add_numbers(std::array<Attribute const*, 2> both) {
        std::vector<double> column;
        double count = 0;
        double sum = 0;
        double least = HUGE_VAL;
        for (int side = 0; side < 2; ++side) {
            for (auto const row : rows_[side]) {
                double const value = column.emplace_back(both[side]->numbers[row]);
                if (!std::isnan(value)) {
                    count += 1;
                    sum += value;
                    least = std::min(least, value);
                }
            }
        }
        if (std::ranges::none_of(column, [&](double value) { return value > least; })) {
            return;
        }
        double squares = 0;
        for (double& value : column) {
            value = std::isnan(value) ? 0 : value - sum / count;
            squares += value * value;
        }
        for (double& value : column) {
            value = squares > 0 ? value / std::sqrt(squares / count) : 0;
        }
        numbers_.push_back(std::move(column));
    }

    void add_labels(std::array<Attribute const*, 2> both) {
        std::unordered_map<std::string, std::int32_t> codes;
        std::vector<std::int32_t> column;
        for (int side = 0; side < 2; ++side) {
            auto const& [name, numbers, labels] = *both[side];
            for (auto const row : rows_[side]) {
                auto label = labels.empty() ? fmt::format("{}", numbers[row]) : labels[row];
                column.push_back(codes.emplace(std::move(label), codes.size()).first->second);
            }
        }
        add_codes(std::move(column));
    }

    template <class T>
    [[nodiscard]] Matrix<T> matrix_of(std::vector<std::vector<T>> const& columns, int side) const {
        Matrix<T> matrix(rows_[side].size(), columns.size());
        for (std::size_t column = 0; column < columns.size(); ++column) {
            for (std::size_t row = 0; row < matrix.rows(); ++row) {
                matrix(row, column) = columns[column][side * rows_[0].size() + row];
            }
        }
        return matrix;
    }

    std::array<std::vector<std::size_t>, 2> rows_;
    std::vector<std::vector<double>> numbers_;
    std::vector<std::vector<std::int32_t>> labels_;
};

void set_own_edges(Comparison& pair, AttributedGraph const& source, AttributedGraph const& target) {
    std::vector<std::int32_t> directions;
    auto const edges_of_arcs = [&](Side& side, AttributedGraph const& graph) {
        std::vector<std::size_t> edges;
        for (auto const [edge, direction] : set_arcs(side, graph.edges)) {
            edges.push_back(edge);
            directions.push_back(direction - 1);
        }
        return edges;
    };
    auto source_edges = edges_of_arcs(pair.source, source);
    FeatureColumns columns(std::move(source_edges), edges_of_arcs(pair.target, target));
    columns.add_shared(source.edge_attributes, target.edge_attributes);
    if (source.directed && target.directed) {
        columns.add_codes(std::move(directions));
    }
    pair.source.arc_features = columns.of_side(0);
    pair.target.arc_features = columns.of_side(1);
}

std::vector<std::size_t> all_nodes(AttributedGraph const& graph) {
    std::vector<std::size_t> nodes(graph.nodes);
    std::iota(nodes.begin(), nodes.end(), 0);
    return nodes;
}

}  // namespace

std::vector<ArcOrigin> set_arcs(Side& side, EdgeList const& edges) {
    std::vector<std::tuple<Element, Element, std::size_t, std::int32_t>> arcs;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        if (auto const [a, b] = edges[edge]; a != b) {
            arcs.emplace_back(a, b, edge, 1);
            arcs.emplace_back(b, a, edge, 2);
        }
    }
    std::ranges::sort(arcs);
    std::vector<ArcOrigin> origins;
    side.first_arcs.assign(side.nodes + 1, 0);
    side.heads.clear();
    for (auto const& [tail, head, edge, direction] : arcs) {
        if (side.first_arcs[tail + 1] > 0 && side.heads.back() == head) {
            // An edge each way: each arc takes the attributes of the edge that runs along it.
            auto& origin = origins.back();
            origin.edge = origin.direction == 2 && direction == 1 ? edge : origin.edge;
            origin.direction |= direction;
            continue;
        }
        ++side.first_arcs[tail + 1];
        side.heads.push_back(head);
        origins.push_back({edge, direction});
    }
    std::partial_sum(side.first_arcs.begin(), side.first_arcs.end(), side.first_arcs.begin());
    side.arc_features = {{origins.size(), 0}, {origins.size(), 0}};
    return origins;
}

void check_graph(AttributedGraph const& graph, std::string const& name) {
    auto const refuse = [&](std::string const& cause) { throw InputError({name}, cause); };
    if (graph.nodes == 0) {
        refuse("there are no nodes to match");
    }
    if (graph.nodes > max_graph_nodes || graph.edges.size() > max_graph_edges) {
        refuse(fmt::format("there are {} nodes and {} edges, and matching takes at most {} and {}",
                           graph.nodes, graph.edges.size(), max_graph_nodes, max_graph_edges));
    }
    auto const& positions = graph.positions;
    if (positions.columns() > 0 && (positions.columns() > 3 || positions.rows() != graph.nodes)) {
        refuse("the positions need a row of one to three coordinates for each node");
    }
    for (std::size_t i = 0; i < positions.values().size(); ++i) {
        if (!(std::abs(positions.values()[i]) <= largest_number)) {
            refuse(fmt::format(
                "point {} of {} has the coordinate {}; each must be a number up to "
                "{} in size",
                i / positions.columns() + 1, graph.nodes, positions.values()[i], largest_number));
        }
    }
    for (auto const& [a, b] : graph.edges) {
        if (std::min(a, b) < 0 || std::cmp_greater_equal(std::max(a, b), graph.nodes)) {
            refuse(fmt::format("an edge joins {} and {}, but the nodes are 0 to {}", a, b,
                               graph.nodes - 1));
        }
    }
    check_attributes_of(graph.node_attributes, graph.nodes, name, "node");
    check_attributes_of(graph.edge_attributes, graph.edges.size(), name, "edge");
}

Comparison compare(AttributedGraph const& source, AttributedGraph const& target) {
    check_graph(source, "the source graph");
    check_graph(target, "the target graph");
    auto const [fewer, more] =
        std::minmax({source.positions.columns(), target.positions.columns()});
    if (fewer > 0 && fewer != more) {
        throw InputError(fmt::format("the source's points have {} coordinates, and the target's {}",
                                     source.positions.columns(), target.positions.columns()));
    }
    Comparison pair{{source.nodes}, {target.nodes}, !source.edges.empty() && !target.edges.empty()};
    for (auto const& [side, graph] : {std::pair(&pair.source, &source), {&pair.target, &target}}) {
        side->given_positions = fewer > 0 ? graph->positions : Matrix<double>(graph->nodes, 0);
        side->positions = normalised(side->given_positions);
        if (!pair.has_own_edges) {
            set_arcs(*side, fewer > 0 ? nearest_neighbours(side->positions) : EdgeList());
        }
    }
    if (pair.has_own_edges) {
        set_own_edges(pair, source, target);
    }
    FeatureColumns columns(all_nodes(source), all_nodes(target));
    columns.add_shared(source.node_attributes, target.node_attributes);
    pair.source.node_features = columns.of_side(0);
    pair.target.node_features = columns.of_side(1);
    if (!pair.has_node_values() && !pair.has_own_edges && source.nodes * target.nodes > 1) {
        throw InputError(
            "the two graphs have nothing to be compared by. Both need positions, or edges, or an "
            "attribute of the same name that varies");
    }
    return pair;
}

Execution sharing(Execution execution, std::size_t pairs) {
    auto const most = pairs < 2'500 ? 1 : std::clamp<std::size_t>(50'000'000 / pairs, 1, 64);
    execution.threads = most == 1 ? 1 : std::min(thread_count(execution), static_cast<int>(most));
    return execution;
}

void add_squared_gaps(Matrix<double>& sums, MatrixView<double> sources, MatrixView<double> targets,
                      double factor) {
    Matrix<double> const columns = transposed(targets);  // So that the inner loop is wide.
    for (std::size_t i = 0; i < sums.rows(); ++i) {
        auto const row = sums.row(i);
        for (std::size_t d = 0; d < sources.columns(); ++d) {
            double const own = sources(i, d);
            auto const others = columns.row(d);
            for (std::size_t j = 0; j < row.size(); ++j) {
                row[j] += factor * (own - others[j]) * (own - others[j]);
            }
        }
    }
}

}  // namespace detail
}  // namespace epitome

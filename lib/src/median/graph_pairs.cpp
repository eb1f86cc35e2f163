#include "epitome/median/graph_pairs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "epitome/assignment/assignment.hpp"
#include "epitome/core/random.hpp"

namespace epitome {
namespace {

using EdgeSet = std::set<std::pair<Element, Element>>;

Correspondence random_permutation(std::size_t n, Random& random) {
    Correspondence permutation(n);
    std::iota(permutation.begin(), permutation.end(), 0);
    random.shuffle(permutation);
    return permutation;
}

EdgeList with_random_edges(EdgeSet edges, std::size_t count, std::size_t n, Random& random) {
    while (edges.size() < count) {
        auto const a = static_cast<Element>(random.below(n));
        auto const b = static_cast<Element>(random.below(n));
        if (a != b) {
            edges.insert(std::minmax(a, b));
        }
    }
    return {edges.begin(), edges.end()};
}

Matrix<double> with_noise(Matrix<double> values, double noise, Random& random) {
    for (double& value : values.values()) {
        value += noise * random.normal();
    }
    return values;
}

/// What one matcher knows.
struct Sight {
    EdgeList const& source_graph;
    EdgeList const& target_graph;
    Matrix<double> const& source_attributes;
    Matrix<double> target_attributes;
};

/// Adds to the cost of each pair the squared distance between its rows.
Matrix<double> add_distances(Matrix<double> costs, MatrixView<double> sources,
                             MatrixView<double> targets) {
    for (std::size_t i = 0; i < costs.rows(); ++i) {
        for (std::size_t j = 0; j < costs.columns(); ++j) {
            for (std::size_t d = 0; d < sources.columns(); ++d) {
                costs(i, j) += (sources(i, d) - targets(j, d)) * (sources(i, d) - targets(j, d));
            }
        }
    }
    return costs;
}

Matrix<double> attribute_costs(Sight const& sight) {
    std::size_t const n = sight.source_attributes.rows();
    return add_distances({n, n}, sight.source_attributes, sight.target_attributes);
}

std::vector<std::vector<Element>> neighbours_in(EdgeList const& graph, std::size_t n) {
    std::vector<std::vector<Element>> neighbours(n);
    for (auto const& [a, b] : graph) {
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    }
    return neighbours;
}

Matrix<double> neighbour_means(EdgeList const& graph, MatrixView<double> attributes) {
    Matrix<double> means(attributes.rows(), attributes.columns());
    auto const neighbours = neighbours_in(graph, attributes.rows());
    for (std::size_t node = 0; node < means.rows(); ++node) {
        for (Element const other : neighbours[node]) {
            for (std::size_t d = 0; d < means.columns(); ++d) {
                means(node, d) +=
                    attributes(other, d) / static_cast<double>(neighbours[node].size());
            }
        }
    }
    return means;
}

Correspondence match_attributes(Sight const& sight, Random& /*random*/) {
    return solve_assignment(attribute_costs(sight)).column_of_row;
}

Correspondence match_greedily(Sight const& sight, Random& random) {
    Matrix<double> costs = attribute_costs(sight);
    Correspondence images(costs.rows());
    for (Element const source : random_permutation(images.size(), random)) {
        auto const row = costs.row(source);
        images[source] = static_cast<Element>(std::ranges::min_element(row) - row.begin());
        for (std::size_t other = 0; other < images.size(); ++other) {
            costs(other, images[source]) = forbidden;
        }
    }
    return images;
}

Correspondence match_neighbourhoods(Sight const& sight, Random& /*random*/) {
    return solve_assignment(
               add_distances(attribute_costs(sight),
                             neighbour_means(sight.source_graph, sight.source_attributes),
                             neighbour_means(sight.target_graph, sight.target_attributes)))
        .column_of_row;
}

/// Assigns twice, the second time with a reward for each edge that a pair would preserve if the
/// neighbours kept their first images.
Correspondence match_edges(Sight const& sight, Random& /*random*/) {
    Matrix<double> costs = attribute_costs(sight);
    Assignment const first = solve_assignment(costs);
    double const reward = first.cost / static_cast<double>(std::max<std::size_t>(1, costs.rows()));
    auto const neighbours = neighbours_in(sight.target_graph, costs.rows());
    for (auto const& [a, b] : sight.source_graph) {
        for (auto const& [source, other] : {std::pair(a, b), std::pair(b, a)}) {
            for (Element const target : neighbours[first.column_of_row[other]]) {
                costs(source, target) -= reward;
            }
        }
    }
    return solve_assignment(costs).column_of_row;
}

constexpr std::array matchers = {match_attributes, match_greedily, match_neighbourhoods,
                                 match_edges};

void check_range(char const* name, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
        throw InputError(fmt::format("{} must be from {} to {} for a graph pair, not {}", name,
                                     least, most, value));
    }
}

}  // namespace

GraphPair random_graph_pair(std::size_t n, std::size_t m, std::uint64_t seed,
                            GraphPairOptions const& options) {
    check_range("n", static_cast<double>(n), 1, max_graph_pair_nodes);
    check_range("m", static_cast<double>(m), 1, 10'000);
    check_range("noise", options.noise, 0, 1000);
    check_range("edge_noise", options.edge_noise, 0, 1);
    check_range("degree", options.degree, 0, 1000);
    check_range("dimension", static_cast<double>(options.dimension), 1, 1000);

    Random random(derive_key(seed, "graphs"));
    Correspondence truth = random_permutation(n, random);
    auto const edges = std::min<std::size_t>(
        n * (n - 1) / 2, std::llround(options.degree * static_cast<double>(n) / 2));
    EdgeList source_graph = with_random_edges({}, edges, n, random);
    EdgeSet kept;
    for (auto const& [a, b] : source_graph) {
        if (random.uniform() >= options.edge_noise) {
            kept.insert(std::minmax(truth[a], truth[b]));
        }
    }
    EdgeList target_graph = with_random_edges(std::move(kept), edges, n, random);

    Matrix<double> source_attributes = with_noise({n, options.dimension}, 1, random);
    Matrix<double> target_attributes(n, options.dimension);
    for (std::size_t source = 0; source < n; ++source) {
        std::ranges::copy(source_attributes.row(source),
                          target_attributes.row(truth[source]).begin());
    }
    target_attributes = with_noise(std::move(target_attributes), options.noise, random);

    Matrix<Element> outputs(m, n);
    for (std::size_t k = 0; k < m; ++k) {
        Random own(derive_key(seed, k));
        Sight const sight = {source_graph, target_graph, source_attributes,
                             with_noise(target_attributes, options.noise, own)};
        std::ranges::copy(matchers[k % matchers.size()](sight, own), outputs.row(k).begin());
    }
    return {{std::move(outputs), n},      std::move(truth),
            std::move(source_graph),      std::move(target_graph),
            std::move(source_attributes), std::move(target_attributes)};
}

}  // namespace epitome

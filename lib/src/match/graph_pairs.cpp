#include "epitome/median/graph_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "epitome/core/random.hpp"
#include "match/matchers.hpp"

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

/// The attributes are on one scale already, so the matchers take them as they are.
detail::Side side_of(EdgeList const& edges, Matrix<double> attributes) {
    std::size_t const n = attributes.rows();
    detail::Side side{n, {n, 0}, {n, 0}, {std::move(attributes), {n, 0}}};
    detail::set_arcs(side, edges);
    return side;
}

void check_range(char const* name, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
        throw InputError(fmt::format("{} must be from {} to {} for a graph pair, not {}", name,
                                     least, most, value));
    }
}

}  // namespace

AttributedGraphs graphs_of(GraphPair const& pair) {
    auto const graph_of = [](EdgeList const& edges, MatrixView<double> attributes) {
        return AttributedGraph{.nodes = attributes.rows(),
                               .node_attributes = attributes_in_columns(attributes),
                               .edges = edges};
    };
    return {graph_of(pair.source_graph, pair.source_attributes),
            graph_of(pair.target_graph, pair.target_attributes)};
}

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
    AttributedGraphs const unseen;  // Only a user's matcher looks at the graphs as they were given.
    detail::Comparison seen{side_of(source_graph, source_attributes),
                            side_of(target_graph, target_attributes), true};
    std::vector<double> seconds(m);
    for (std::size_t k = 0; k < m; ++k) {
        Random own(derive_key(seed, k));
        seen.target.node_features.numbers = with_noise(target_attributes, options.noise, own);
        std::string const name = graph_pair_matchers[k % graph_pair_matchers.size()];
        auto const& matcher = detail::matcher_named(name);
        Stopwatch const clock;
        std::ranges::copy(matcher.run({unseen, seen, own}), outputs.row(k).begin());
        seconds[k] = clock.seconds();
    }
    return {{std::move(outputs), n},
            std::move(truth),
            std::move(source_graph),
            std::move(target_graph),
            std::move(source_attributes),
            std::move(target_attributes),
            std::move(seconds)};
}

}  // namespace epitome

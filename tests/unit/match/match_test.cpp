#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "epitome/core/random.hpp"
#include "epitome/match/match.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "epitome/median/hamming.hpp"
#include "graph/likelihood.hpp"
#include "median/distances/distances.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::detail;

namespace {

Correspondence shuffled(std::size_t n, Random& random) {
    Correspondence order(n);
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    return order;
}

Matrix<double> cloud(std::size_t n, std::size_t dimensions, Random& random) {
    Matrix<double> points(n, dimensions);
    std::ranges::generate(points.values(), [&] { return random.uniform(); });
    return points;
}

double share_right(CorrespondenceView found, CorrespondenceView truth) {
    return 1 - static_cast<double>(hamming_distance(found, truth)) / std::ssize(truth);
}

/// The least of `value` over every partial correspondence.
double least_over_all(Correspondence& images, std::size_t source, Element targets,
                      std::function<double(CorrespondenceView)> const& value) {
    if (source == images.size()) {
        return value(images);
    }
    double least = HUGE_VAL;
    for (Element image = unmatched; image < targets; ++image) {
        if (image == unmatched || std::count(images.begin(), images.begin() + source, image) == 0) {
            images[source] = image;
            least = std::min(least, least_over_all(images, source + 1, targets, value));
        }
    }
    return least;
}

}  // namespace

TEST_CASE("a moved, scaled and turned copy of points is matched exactly") {
    Random random(1);
    for (std::size_t const dimensions : {2, 3}) {
        for (double const turns : {0.0, 0.1, 0.25, 0.5}) {
            auto const points = cloud(40, dimensions, random);
            auto const truth = shuffled(40, random);
            double const angle = 2 * std::numbers::pi * turns;
            Matrix<double> copy(40, dimensions);
            for (std::size_t i = 0; i < 40; ++i) {
                auto const row = copy.row(truth[i]);
                row.back() = 50 * points.row(i).back();
                row[0] = 50 * (std::cos(angle) * points(i, 0) - std::sin(angle) * points(i, 1)) + 7;
                row[1] = 50 * (std::sin(angle) * points(i, 0) + std::cos(angle) * points(i, 1));
            }
            CHECK(match({AttributedGraph::of_points(points), AttributedGraph::of_points(copy)})
                      .median.correspondence == truth);
        }
    }
}

TEST_CASE("a point far from all others stays unmatched, whatever the sizes") {
    Random random(2);
    auto first = cloud(20, 2, random);
    for (std::size_t const size : {20, 17}) {
        Matrix<double> second({first.values().begin(), first.values().begin() + 2 * size}, size, 2);
        second(0, 0) = -30;
        auto const images =
            match({AttributedGraph::of_points(first), AttributedGraph::of_points(second)})
                .median.correspondence;
        for (Element i = 0; i < 20; ++i) {
            CHECK(images[i] == (i == 0 || std::cmp_greater_equal(i, size) ? unmatched : i));
        }
    }
}

TEST_CASE("renumbered graphs without attributes keep every edge, symmetric ones too") {
    Random random(3);
    EdgeList ring;
    EdgeList grid;
    EdgeList tree;
    for (Element i = 0; i < 36; ++i) {
        ring.emplace_back(i, (i + 1) % 36);
        grid.insert(grid.end(), i % 6 < 5 ? 1 : 0, {i, i + 1});
        grid.insert(grid.end(), i < 30 ? 1 : 0, {i, i + 6});
        tree.insert(tree.end(), i > 0 ? 1 : 0, {i, static_cast<Element>(random.below(i))});
    }
    for (auto const& edges : {ring, grid, tree, random_graph_pair(36, 1, 4).source_graph}) {
        auto const truth = shuffled(36, random);
        EdgeList copy;
        for (auto const& [a, b] : edges) {
            copy.push_back(std::minmax(truth[a], truth[b]));
        }
        auto const images = match({{.nodes = 36, .edges = edges}, {.nodes = 36, .edges = copy}})
                                .median.correspondence;
        for (auto const& [a, b] : edges) {
            CHECK(std::ranges::count(copy,
                                     EdgeList::value_type(std::minmax(images[a], images[b]))) == 1);
        }
    }
}

TEST_CASE("directions and the attributes of edges tell the ends of a path apart") {
    AttributedGraph const path{.nodes = 4, .edges = {{0, 1}, {1, 2}, {2, 3}}};
    Correspondence const reversed = {3, 2, 1, 0};
    AttributedGraphs directed{path, {.nodes = 4, .edges = {{1, 0}, {2, 1}, {3, 2}}}};
    directed.source.directed = directed.target.directed = true;
    CHECK(match(directed).median.correspondence == reversed);
    for (auto const& [forth, back] :
         {std::pair<Attribute, Attribute>{{"w", {1, 2, 5}}, {"w", {5, 2, 1}}},
          {{"w", {}, {"a", "b", "c"}}, {"w", {}, {"c", "b", "a"}}}}) {
        AttributedGraphs graphs{path, path};
        graphs.source.edge_attributes = {forth};
        CHECK(match({graphs.source, graphs.source}).median.correspondence != reversed);
        graphs.target.edge_attributes = {back};
        CHECK(match(graphs).median.correspondence == reversed);
    }
}

TEST_CASE("a warp's guess for a source is that of a fit without it") {
    Random random(5);
    auto const sources = cloud(12, 2, random);
    auto goals = sources;
    std::ranges::for_each(goals.values(), [&](double& x) { x += 0.05 * random.normal(); });
    Warp const warp(sources);
    std::vector<double> weights(12, 1);
    auto const with_all = warp.fit(goals, weights, {}, 0);
    for (std::size_t i = 0; i < 12; ++i) {
        weights[i] = 0;
        auto const without = warp.fit(goals, weights, {}, 0);
        weights[i] = 1;
        double const variance = without.variances[i];
        CHECK(with_all.means(i, 1) == Approx(without.means(i, 1)));
        CHECK(with_all.variances[i] == Approx(variance));
        // The chain rule: the density of all is that of the rest, times this one's given the rest.
        CHECK(with_all.log_density - without.log_density ==
              Approx(-std::log(2 * std::numbers::pi * variance) -
                     squared_gap(goals.row(i), without.means.row(i)) / (2 * variance)));
    }
}

TEST_CASE("the exact median under graph has the least sum of distances of all correspondences") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        auto const pair = random_graph_pair(5, 3, seed, {.noise = 1, .degree = 2});
        MedianOptions const options{.distance = "graph",
                                    .lambda = 0.25 * static_cast<double>(seed % 5),
                                    .graphs = std::make_shared<AttributedGraphs>(graphs_of(pair))};
        auto const objective = bind_graph({pair.inputs, options, options.execution});
        auto const sum = [&](CorrespondenceView images) {
            return objective->Objective::sod(images);
        };
        Correspondence images(5);
        auto const found = median(pair.inputs, options);
        CHECK(found.optimal);
        CHECK(found.sod == Approx(sum(found.correspondence)));
        CHECK(found.sod == Approx(least_over_all(images, 0, 5, sum)));
    }
}

TEST_CASE("the median under graph is truer than that under hamming") {
    double gain = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        auto const pair = random_graph_pair(30, 4, seed, {.noise = 0.4});
        MedianOptions const options{.distance = "graph",
                                    .graphs = std::make_shared<AttributedGraphs>(graphs_of(pair))};
        gain += share_right(median(pair.inputs, options).correspondence, pair.truth) -
                share_right(median(pair.inputs).correspondence, pair.truth);
    }
    CHECK(gain / 10 > 0.1);
}

TEST_CASE("every matcher gives a correspondence, and the threads change nothing") {
    Random random(6);
    for (auto const& [n, m] : {std::pair(1, 1), {1, 4}, {3, 2}, {9, 30}, {70, 55}}) {
        AttributedGraphs const graphs{AttributedGraph::of_points(cloud(n, 2, random)),
                                      AttributedGraph::of_points(cloud(m, 2, random))};
        auto const one = match(graphs, {.execution = {1}});
        for (auto const& output : one.matchers) {
            CHECK_NOTHROW(check_matcher_output(output, graphs));
        }
        CHECK(match(graphs, {.execution = {3}}).median.correspondence == one.median.correspondence);
    }
}

TEST_CASE("an added matcher votes, and is refused where it gives no correspondence") {
    add_matcher("in-order", [](auto const& source, auto const& /*target*/, std::uint64_t /*seed*/) {
        Correspondence images(source.nodes, source.nodes == 13 ? 0 : unmatched);
        images[0] = 0;
        return images;
    });
    auto const result =
        match(graphs_of(random_graph_pair(6, 1, 0)), {.matchers = {"in-order"}, .lambda = 0});
    CHECK(result.median.correspondence == Correspondence{0, -1, -1, -1, -1, -1});
    CHECK_THROWS_WITH(match(graphs_of(random_graph_pair(13, 1, 0))), Catch::Contains("in-order"));
    CHECK_THROWS_AS(add_matcher("rrwm", {}), InputError);
}

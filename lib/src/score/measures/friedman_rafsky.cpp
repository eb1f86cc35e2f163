#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"
#include "score/measures/measures.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t max_whole_tree = 10'000;
constexpr std::size_t neighbourhood_count = 8;
constexpr std::size_t neighbourhood_size = max_whole_tree / neighbourhood_count;

using Edge = std::pair<Row, Row>;

/// Prim's algorithm. Ties go to the row listed first.
std::vector<Edge> spanning_tree(Points points, std::span<Row const> rows,
                                Execution const& execution) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    PointBlock const block(gather(points, rows));
    AlignedVector<float> to_newest(block.padded_size());
    AlignedVector<float> to_tree(block.padded_size(), infinity);
    AlignedVector<float> barred(rows.size());
    barred.resize(block.padded_size(), infinity);
    std::vector<Row> nearest_in_tree(rows.size());

    std::vector<Edge> edges;
    for (std::size_t newest = 0; edges.size() + 1 < rows.size();) {
        barred[newest] = infinity;
        squared_distances(slice(points, rows[newest], 1), block, to_newest);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (to_newest[i] < to_tree[i]) {
                to_tree[i] = to_newest[i];
                nearest_in_tree[i] = rows[newest];
            }
        }
        newest = index_of_least_sum(to_tree, barred);
        edges.emplace_back(rows[newest], nearest_in_tree[newest]);
        report_progress(execution,
                        static_cast<double>(edges.size()) / static_cast<double>(rows.size()));
    }
    return edges;
}

/// Removes from `rows` the first and those nearest to it, and returns them. Both keep their order.
std::vector<Row> take_neighbourhood(Points points, std::vector<Row>& rows) {
    std::vector<std::pair<float, std::size_t>> ranks(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        ranks[i] = {squared_distance(points.row(rows[0]), points.row(rows[i])), i};
    }
    auto sorted = ranks;
    std::ranges::nth_element(sorted, sorted.begin() + neighbourhood_size);
    std::vector<Row> near;
    std::vector<Row> far;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        (ranks[i] < sorted[neighbourhood_size] ? near : far).push_back(rows[i]);
    }
    rows = std::move(far);
    return near;
}

/// The mean and standard deviation, over random splits, of the number of edges inside parts.
std::pair<double, double> inner_edges_by_chance(Splits const& splits, std::size_t split,
                                                std::span<Edge const> edges) {
    // The numbers of ways to draw rows in order, all from one part, or two pairs from one each.
    auto const draws = [](std::size_t from, std::size_t count) {
        double ways = 1;
        for (std::size_t i = 0; i < count; ++i) {
            ways *= static_cast<double>(from) - static_cast<double>(i);
        }
        return ways;
    };
    double pairs = 0;
    double triples = 0;
    double two_pairs = 0;
    for (auto const size : splits.sizes_in(split)) {
        two_pairs += draws(size, 4) + 2 * pairs * draws(size, 2);
        pairs += draws(size, 2);
        triples += draws(size, 3);
    }
    auto const chance = [&](double ways, std::size_t count) {
        return ways > 0 ? ways / draws(splits.rows(), count) : 0;
    };

    std::vector<std::uint32_t> degrees(splits.rows());
    double touching = 0;  // Ordered pairs of edges that share a row.
    for (auto const& [a, b] : edges) {
        touching += 2.0 * (degrees[a]++ + degrees[b]++);
    }
    double const mean = static_cast<double>(edges.size()) * chance(pairs, 2);
    double const mean_square = mean + touching * chance(triples, 3) +
                               (draws(edges.size(), 2) - touching) * chance(two_pairs, 4);
    return {mean, std::sqrt(std::max(0.0, mean_square - mean * mean))};
}

}  // namespace

Figures friedman_rafsky(Splits const& splits, SharedPasses& /*passes*/) {
    // A shuffle, so that ties between distances cannot follow the table's order.
    std::vector<Row> rows(splits.rows());
    std::iota(rows.begin(), rows.end(), 0);
    Random(derive_key(splits.seed, "spanning tree")).shuffle(rows);

    Figures figures;
    std::vector<Edge> edges;
    if (splits.exact || rows.size() <= max_whole_tree) {
        edges = spanning_tree(splits.points, rows, splits.execution);
    } else {
        for (std::size_t i = 0; i < neighbourhood_count; ++i) {
            auto const tree =
                spanning_tree(splits.points, take_neighbourhood(splits.points, rows), {});
            edges.insert(edges.end(), tree.begin(), tree.end());
        }
        figures.sample =
            fmt::format("{} neighbourhoods of {} rows", neighbourhood_count, neighbourhood_size);
        figures.standard_error = 1;  // That of any z-score under chance.
    }

    for (std::size_t split = 0; split < splits.count(); ++split) {
        auto const labels = splits.labelings[split];
        auto const [mean, deviation] = inner_edges_by_chance(splits, split, edges);
        auto const inner = std::ranges::count_if(
            edges, [&](Edge edge) { return labels[edge.first] == labels[edge.second]; });
        constexpr double rounding = 1e-3;
        figures.values.push_back(
            deviation > rounding ? (mean - static_cast<double>(inner)) / deviation : 0);
    }
    return figures;
}

}  // namespace epitome::detail

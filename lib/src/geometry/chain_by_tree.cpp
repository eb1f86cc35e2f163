#include <cmath>
#include <limits>
#include <numeric>

#include <nanoflann.hpp>

#include "core/parallel.hpp"
#include "geometry/chain.hpp"
#include "geometry/distances.hpp"

namespace epitome::detail {
namespace {

/// The points that were unvisited when the tree was built, as nanoflann reads them.
struct Cloud {
    std::vector<Row> rows;
    Matrix<float> points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return rows.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t i, std::size_t column) const {
        return points(i, column);
    }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};

using Tree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, -1, Row>;

/// A nanoflann result set that keeps the nearest unvisited point.
class NearestUnvisited {
public:
    using DistanceType = float;

    NearestUnvisited(Cloud const& cloud, std::vector<bool> const& visited,
                     std::span<float const> query)
        : cloud_(cloud), visited_(visited), query_(query) {}

    bool addPoint(float /*tree_distance*/, Row i) {
        Row const row = cloud_.rows[i];
        if (!visited_[row]) {
            best_ = std::min(best_, {squared_distance(query_, cloud_.points.row(i)), row});
        }
        return true;
    }

    /// The slack covers the rounding of the tree's bounds, and lets ties through.
    [[nodiscard]] float worstDist() const {
        return best_.first * 1.001F + std::numeric_limits<float>::min();
    }
    [[nodiscard]] static bool full() { return true; }
    static void sort() {}

    [[nodiscard]] Row row() const { return best_.second; }

private:
    Cloud const& cloud_;
    std::vector<bool> const& visited_;
    std::span<float const> query_;
    std::pair<float, Row> best_ = {std::numeric_limits<float>::infinity(), 0};
};

}  // namespace

std::vector<Row> chain_by_tree(Points points, Row start, Execution const& execution) {
    constexpr std::size_t steps_per_report = 256;
    std::vector<Row> chain = {start};
    std::vector<bool> visited(points.rows());
    visited[start] = true;
    Cloud cloud;
    cloud.rows.resize(points.rows());
    std::iota(cloud.rows.begin(), cloud.rows.end(), 0);
    // Visited points clog the tree, so it is rebuilt whenever they are half of it.
    while (chain.size() < points.rows()) {
        std::erase_if(cloud.rows, [&](Row row) { return visited[row]; });
        cloud.points = gather(points, cloud.rows);
        Tree const tree(static_cast<int>(points.columns()), cloud);
        for (auto steps = (cloud.rows.size() + 1) / 2; steps > 0; --steps) {
            auto const query = points.row(chain.back());
            NearestUnvisited nearest(cloud, visited, query);
            tree.findNeighbors(nearest, query.data(), {});
            chain.push_back(nearest.row());
            visited[nearest.row()] = true;
            if (chain.size() % steps_per_report == 0) {
                report_progress(execution, static_cast<double>(chain.size()) /
                                               static_cast<double>(points.rows()));
            }
        }
    }
    return chain;
}

}  // namespace epitome::detail

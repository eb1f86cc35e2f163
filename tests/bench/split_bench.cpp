// Times one job on Gaussian rows and prints JSON:
//
//   split_bench split ROWS COLUMNS METHOD PARTS THREADS REPEATS
//   split_bench peer ROWS COLUMNS SECONDS_AT_MOST
//   split_bench cuts ROWS COLUMNS
#include <cstdint>
#include <ctime>
#include <exception>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nanoflann.hpp>

#include "epitome/split/generators.hpp"
#include "epitome/split/split.hpp"
#include "measure.hpp"
#include "split/pieces/regions.hpp"

namespace {

using namespace epitome;

struct Cloud {
    Points points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.rows(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t row, std::size_t column) const {
        return points(row, column);
    }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};

/// Twinning's search: remove the current point from a k-d tree, and step to the nearest one left.
/// Returns the points visited before the time ran out.
std::size_t plain_chain(Points points, double seconds_at_most) {
    using Tree =
        nanoflann::KDTreeSingleIndexDynamicAdaptor<nanoflann::L2_Adaptor<float, Cloud>, Cloud>;
    constexpr std::size_t steps_per_look_at_clock = 256;
    auto const end = std::clock() + static_cast<std::clock_t>(seconds_at_most * CLOCKS_PER_SEC);
    Cloud const cloud = {points};
    Tree tree(static_cast<int>(points.columns()), cloud);
    std::size_t current = 0;
    std::size_t visited = 1;
    for (; visited < points.rows(); ++visited) {
        if (visited % steps_per_look_at_clock == 0 && std::clock() > end) {
            break;
        }
        tree.removePoint(current);
        float const* const query = points.row(current).data();
        float square = 0;
        nanoflann::KNNResultSet<float> nearest(1);
        nearest.init(&current, &square);
        tree.findNeighbors(nearest, query, {});
    }
    return visited;
}

/// The steps of a shared split that more ranks do not shorten.
void time_cuts(std::size_t rows, std::size_t columns) {
    std::vector<detail::Row> taken;
    for (detail::Row row = 0; row < rows; ++row) {
        if (detail::RegionSample::takes(row, columns)) {
            taken.push_back(row);
        }
    }
    auto const points = gaussian_points(taken.size(), columns, 1);
    detail::RegionSample sample;
    for (std::size_t i = 0; i < taken.size(); ++i) {
        sample.add(taken[i], {points.row(i), taken[i]}, 0);
    }
    auto const regions_of = [&](std::size_t most_rows) {
        return detail::Regions(sample, columns, most_rows, std::vector{rows}, {});
    };
    auto const first_cut = bench::best_of(3, [&] { bench::keep(regions_of(rows / 2).count()); });
    auto const regions = regions_of(detail::region_rows(columns));
    std::vector<std::size_t> lengths(regions.count(), rows / regions.count());
    lengths.back() += rows % regions.count();
    auto const sizes = bench::best_of(3, [&] {
        bench::keep(regions.draw_sizes(lengths, std::vector{80.0, 20.0}, 1, 1));
    });
    fmt::print("{{\"first_cut\": {}, \"sizes\": {}, \"regions\": {}}}\n", first_cut.cpu, sizes.cpu,
               regions.count());
}

void run(std::vector<std::string> const& words) {
    if (words.at(0) == "cuts") {
        time_cuts(std::stoul(words.at(1)), std::stoul(words.at(2)));
        return;
    }
    auto const points = gaussian_points(std::stoul(words.at(1)), std::stoul(words.at(2)), 1);
    bench::Seconds seconds;
    std::size_t done = points.rows();
    if (words[0] == "peer") {
        seconds = bench::best_of(1, [&] { done = plain_chain(points, std::stod(words.at(3))); });
    } else {
        SplitOptions const options = {.shares = std::vector<double>(std::stoul(words.at(4)), 1),
                                      .method = words.at(3),
                                      .execution = {std::stoi(words.at(5))}};
        seconds =
            bench::best_of(std::stoi(words.at(6)), [&] { bench::keep(split(points, options)); });
    }
    fmt::print("{{\"cpu\": {}, \"wall\": {}, \"rows_done\": {}}}\n", seconds.cpu, seconds.wall,
               done);
}

}  // namespace

int main(int argc, char** argv) try {
    run({argv + 1, argv + argc});
} catch (std::exception const& error) {
    fmt::print(stderr, "split_bench: {}\n", error.what());
    return 1;
}

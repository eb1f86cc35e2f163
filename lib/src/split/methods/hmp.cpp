#include "split/methods/hmp.hpp"

#include <algorithm>
#include <span>

#include "core/parallel.hpp"
#include "geometry/chain.hpp"
#include "geometry/row_order.hpp"

namespace epitome::detail {
namespace {

Row farthest_from(std::span<float const> centre, Points points) {
    Row farthest = 0;
    double greatest = 0;
    for (Row row = 0; row < points.rows(); ++row) {
        double square = 0;
        for (std::size_t column = 0; column < centre.size(); ++column) {
            double const difference = double{points(row, column)} - centre[column];
            square += difference * difference;
        }
        if (square > greatest) {
            greatest = square;
            farthest = row;
        }
    }
    return farthest;
}

}  // namespace

// The chain passes through all copies of a row at once, so it is found on the distinct rows.
std::vector<Row> hmp_order(Points points, Execution const& execution) {
    constexpr double sorting_share = 0.02;
    auto const by_content = content_order(points, 0, stage_of(execution, 0, sorting_share));
    std::vector<std::span<Row const>> runs;
    for_each_run_of_copies(points, by_content, [&](auto copies) { runs.push_back(copies); });
    std::ranges::sort(runs, {}, [](auto copies) { return copies.front(); });
    std::vector<Row> firsts(runs.size());
    std::ranges::transform(runs, firsts.begin(), [](auto copies) { return copies.front(); });
    auto const distinct = gather(points, firsts);

    std::vector<Row> order;
    order.reserve(points.rows());
    for (Row const run :
         nearest_neighbour_chain(distinct, farthest_from(mean_point(points), distinct),
                                 stage_of(execution, sorting_share, 1))) {
        order.insert(order.end(), runs[run].begin(), runs[run].end());
    }
    return order;
}

}  // namespace epitome::detail

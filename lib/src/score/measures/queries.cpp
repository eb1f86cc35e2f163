#include "score/measures/queries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/distances.hpp"
#include "geometry/nearest_centres.hpp"

namespace epitome::detail {
namespace {

/// How many rows to sample, or 0 to ask every point.
std::size_t sample_size(Splits const& splits, MergedRows const& merged) {
    constexpr double budget = 2e10;
    constexpr double work_per_part = 2000;
    constexpr std::size_t least_blocks = 8;
    constexpr std::size_t most_blocks = 128;
    double const work = static_cast<double>(merged.size()) * work_per_distance(splits) +
                        static_cast<double>(splits.parts()) * work_per_part;
    auto const blocks =
        std::max(least_blocks, static_cast<std::size_t>(budget / work) / sweep_lanes);
    if (splits.exact || blocks * sweep_lanes >= merged.size()) {
        return 0;
    }
    // What is an estimate anyway may as well be quick: twice the work would cut its error by 30%.
    return std::clamp(blocks / 2, least_blocks, most_blocks) * sweep_lanes;
}

struct Queries {
    std::vector<Row> points;
    std::vector<double> weights;
};

Queries every_point(MergedRows const& merged) {
    Queries queries;
    for (Row point = 0; point < merged.size(); ++point) {
        queries.points.push_back(point);
        queries.weights.push_back(merged.copies(point));
    }
    return queries;
}

/// Each point's distance to the nearest of a few others, roughly how isolated it is.
std::vector<double> isolation_of(Points points, int threads) {
    // The points stand in no meaningful order, so the first few are a random sample.
    constexpr std::size_t landmarks = 256;
    auto const nearest = nearest_centres(points, slice(points, 0, landmarks), {threads});
    std::vector<double> isolation(points.rows());
    for (std::size_t point = 0; point < isolation.size(); ++point) {
        isolation[point] =
            std::sqrt(squared_distance(points.row(point), points.row(nearest[point])));
    }
    return isolation;
}

/// On a table with long tails a few isolated rows make up most of each measure. So about half the
/// draws favour such rows, and the weights undo the favour.
Queries draw_points(Splits const& splits, MergedRows const& merged, std::size_t count) {
    auto const isolation = isolation_of(merged.points(), splits.execution.threads);
    double const mean = std::accumulate(isolation.begin(), isolation.end(), 0.0) /
                        static_cast<double>(splits.rows());
    auto const odds = [&](std::size_t point) {
        return merged.copies(point) + (mean > 0 ? isolation[point] / mean : 0);
    };
    std::vector<double> odds_so_far(merged.size());
    double total = 0;
    for (std::size_t point = 0; point < merged.size(); ++point) {
        odds_so_far[point] = total += odds(point);
    }

    Random random(derive_key(splits.seed, "queries"));
    Queries queries;
    while (queries.points.size() < count) {
        auto const drawn = std::ranges::lower_bound(odds_so_far, total * random.uniform());
        auto const point = static_cast<Row>(drawn - odds_so_far.begin());
        queries.points.push_back(point);
        queries.weights.push_back(merged.copies(point) / odds(point));
    }
    return queries;
}

}  // namespace

QuerySums sum_over_queries(Splits const& splits, MergedRows const& merged, Fold fold,
                           std::size_t width,
                           std::function<void(Query const&, std::span<double>)> const& add) {
    auto const sampled = sample_size(splits, merged);
    auto const queries = sampled > 0 ? draw_points(splits, merged, sampled) : every_point(merged);
    QuerySums sums;
    if (sampled > 0) {
        sums.sample = fmt::format("{} of {} rows, each against all", sampled, splits.rows());
    }

    constexpr std::size_t max_batches = 32;
    auto const blocks = (queries.points.size() + sweep_lanes - 1) / sweep_lanes;
    sums.batches = BatchSums(std::min(blocks, max_batches), width);
    parallel_for(sums.batches.rows(), splits.execution, [&](std::size_t batch, int /*thread*/) {
        for (auto index = batch; index < blocks; index += sums.batches.rows()) {
            auto const rest = std::span(queries.points).subspan(index * sweep_lanes);
            auto const block = rest.first(std::min(sweep_lanes, rest.size()));
            auto const folded = sweep(splits, merged, fold, block, 0, merged.size());
            for (std::size_t lane = 0; lane < block.size(); ++lane) {
                double const weight = queries.weights[index * sweep_lanes + lane];
                add({block[lane], weight, folded, lane}, sums.batches.row(batch));
            }
        }
    });
    return sums;
}

}  // namespace epitome::detail

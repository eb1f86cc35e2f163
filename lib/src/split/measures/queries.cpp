#include "split/measures/queries.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "epitome/core/detail/parallel.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// How many rows to sample, or 0 to ask every point.
std::size_t sample_size(Splits const& splits, MergedRows const& merged) {
    constexpr double budget = 2e10;
    constexpr double work_per_part = 2000;
    constexpr std::size_t least_blocks = 8;
    constexpr std::size_t most_blocks = 128;
    double const work = static_cast<double>(merged.size()) * work_per_distance(splits.points) +
                        static_cast<double>(splits.parts()) * work_per_part;
    auto const blocks =
        std::max(least_blocks, static_cast<std::size_t>(budget / work) / sweep_lanes);
    if (splits.exact || blocks * sweep_lanes >= merged.size()) {
        return 0;
    }
    return std::min(blocks, most_blocks) * sweep_lanes;
}

}  // namespace

QuerySums sum_over_queries(Splits const& splits, MergedRows const& merged, Fold fold,
                           std::size_t width,
                           std::function<void(Query const&, std::span<double>)> const& add) {
    auto const sampled = sample_size(splits, merged);
    std::vector<Row> points(sampled > 0 ? sampled : merged.size());
    QuerySums sums;
    if (sampled > 0) {
        Random random(derive_key(splits.seed, "queries"));
        std::ranges::generate(points,
                              [&] { return merged.point_of_row(random.below(splits.rows())); });
        sums.sample = fmt::format("{} of {} rows, each against all", sampled, splits.rows());
    } else {
        std::iota(points.begin(), points.end(), 0);
    }

    constexpr std::size_t max_batches = 32;
    auto const blocks = (points.size() + sweep_lanes - 1) / sweep_lanes;
    sums.batches = BatchSums(std::min(blocks, max_batches), width);
    parallel_for(sums.batches.rows(), splits.execution, [&](std::size_t batch, int /*thread*/) {
        for (auto index = batch; index < blocks; index += sums.batches.rows()) {
            auto const rest = std::span(points).subspan(index * sweep_lanes);
            auto const block = rest.first(std::min(sweep_lanes, rest.size()));
            auto const folded = sweep(splits, merged, fold, block, 0, merged.size());
            for (std::size_t lane = 0; lane < block.size(); ++lane) {
                double const weight = sampled > 0 ? 1 : merged.copies(block[lane]);
                add({block[lane], weight, folded, lane}, sums.batches.row(batch));
            }
        }
    });
    return sums;
}

}  // namespace epitome::detail

#include "score/measures/energy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "geometry/row_order.hpp"
#include "score/measures/sweep.hpp"

namespace epitome::detail {
namespace {

/// Adds the pairs between a block and the points [begin, end), in both directions, times `weight`.
void add_pairs(Splits const& splits, MergedRows const& merged, std::span<Row const> block,
               std::size_t begin, std::size_t end, double weight, std::span<double> sums) {
    auto const distances = sweep(splits, merged, {Fold::sum_of_distances}, block, begin, end);
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
        double const to_all = sum_over_parts(splits, distances, lane);
        for (auto const [slot, copies] : merged.tallies(block[lane])) {
            sums[EnergySums::within(slot)] += 2 * weight * copies * distances(slot, lane);
            sums[EnergySums::across(slot)] += weight * copies * to_all;
        }
    }
    for (std::size_t slot = 0; slot < splits.slots(); ++slot) {
        double from_block = 0;
        for (std::size_t lane = 0; lane < block.size(); ++lane) {
            from_block += merged.copies(block[lane]) * distances(slot, lane);
        }
        sums[EnergySums::across(slot)] += weight * from_block;
    }
}

}  // namespace

EnergySums exact_energy_sums(Splits const& splits, MergedRows const& merged) {
    constexpr std::size_t max_batches = 256;
    auto const blocks = (merged.size() + sweep_lanes - 1) / sweep_lanes;
    BatchSums sums(std::min(blocks, max_batches), 2 * splits.slots());
    parallel_for(sums.rows(), splits.execution, [&](std::size_t batch, int /*thread*/) {
        for (auto index = batch; index < blocks; index += sums.rows()) {
            auto const begin = index * sweep_lanes;
            std::vector<Row> block(std::min(sweep_lanes, merged.size() - begin));
            std::iota(block.begin(), block.end(), begin);
            add_pairs(splits, merged, block, 0, begin, 1, sums.row(batch));
            // Within the block, each pair comes up twice.
            add_pairs(splits, merged, block, begin, begin + block.size(), 0.5, sums.row(batch));
        }
    });
    return {std::move(sums)};
}

bool has_exact_energy(Splits const& splits) {
    constexpr double max_exact_work = 2e11;
    double const most_points = std::sqrt(2 * max_exact_work / work_per_distance(splits));
    if (splits.exact || static_cast<double>(splits.rows()) <= most_points) {
        return true;
    }
    auto const order = content_order(splits.points, 0, {splits.execution.threads});
    double points = 0;
    for_each_run_of_copies(splits.points, order, [&](auto /*copies*/) { ++points; });
    return points <= most_points;
}

double sum_of_all_distances(Splits const& splits, std::span<double const> sums) {
    double all = 0;
    for (std::size_t part = 0; part < splits.parts(); ++part) {
        all += sums[EnergySums::across(part)];
    }
    return all;
}

Figures energy_ratio(Splits const& splits, EnergySums const& sums) {
    auto const rows = static_cast<double>(splits.rows());
    return combine_batches(sums.batches, sums.sample, [&](std::span<double const> total) {
        double const all = sum_of_all_distances(splits, total);
        std::vector<double> ratios(splits.slots());
        for (std::size_t slot = 0; slot < ratios.size() && all > 0; ++slot) {
            double const size = splits.size_of_slot(slot);
            double const energy = 2 * total[EnergySums::across(slot)] / (size * rows) -
                                  total[EnergySums::within(slot)] / (size * size) -
                                  all / (rows * rows);
            double const expected = (1 / size - 1 / rows) * all / (rows * (rows - 1));
            ratios[slot] = std::max(0.0, energy / expected);
        }
        return worst_parts(splits, ratios);
    });
}

}  // namespace epitome::detail

#include "split/methods/refined/plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace epitome::detail {
namespace {

/// What a table of any size gets, and a budget for more where the table is small.
struct Level {
    std::size_t block_units;
    std::size_t landmarks;
    std::size_t sweeps;
    std::size_t most_sweeps;
    std::size_t millions_of_pairs;  ///< That the sweeps may look at.
};

constexpr std::array<Level, SplitOptions::max_effort> levels = {{
    {256, 128, 2, 2, 0},
    {512, 256, 4, 20, 20},
    {1024, 384, 8, 200, 200},
    {1024, 512, 16, 500, 400},
    {2048, 512, 16, 1200, 800},
    {2048, 768, 32, 3000, 1600},
    {4096, 768, 32, 8000, 3200},
    {4096, 1024, 64, 20000, 6400},
    {4096, 1024, 128, 50000, 12800},
}};

constexpr std::size_t largest_block = 4096;
constexpr std::size_t block_memory = std::size_t{150} << 20;  // bytes, for all blocks in hand

/// Each block solves for each of its parts, so many parts get few landmarks.
std::size_t landmarks_for(Level const& level, std::size_t parts) {
    constexpr std::size_t most_parts = 1 << 16;
    return parts > most_parts
               ? 0
               : std::clamp(16 * level.landmarks / parts, panel_width, level.landmarks);
}

/// A group's rows cost a distance each to every other row in the block, so wide tables send fewer.
std::size_t rows_for(std::size_t block_units, std::size_t columns) {
    double const narrowness = std::sqrt(16 / std::max(16.0, static_cast<double>(columns)));
    return static_cast<std::size_t>(8 * narrowness *
                                    static_cast<double>(std::min<std::size_t>(block_units, 2048)));
}

/// The cost of a sweep, beside one in which every unit scans for a few parts.
double sweep_cost(Problem const& problem, std::size_t block_units) {
    constexpr double least_offers = 0.25;
    constexpr double parts_per_scan = 32;
    double const offers = 1 - static_cast<double>(std::ranges::max(problem.sizes())) /
                                  static_cast<double>(problem.task().points.rows());
    auto const parts = static_cast<double>(std::min(problem.parts(), block_units));
    return std::max(offers, least_offers) * std::max(1.0, parts / parts_per_scan);
}

}  // namespace

Plan plan_for(Problem const& problem, double work) {
    Level level = levels.at(problem.task().effort - SplitOptions::min_effort);
    // A block's distances cost about a sweep for every 16 columns.
    std::size_t const least_work = level.sweeps + problem.units().columns() / 16;
    for (std::size_t* amount : {&level.sweeps, &level.most_sweeps, &level.millions_of_pairs}) {
        *amount = static_cast<std::size_t>(std::ceil(work * static_cast<double>(*amount)));
    }
    std::size_t const units = problem.units().count();
    auto const affordable_sweeps = [&](std::size_t block_units) {
        return level.millions_of_pairs * 1'000'000 / units / std::min(units, block_units);
    };
    Plan plan;
    plan.block_units = level.block_units;
    while (plan.block_units < largest_block &&
           affordable_sweeps(2 * plan.block_units) >= least_work) {
        plan.block_units *= 2;
    }
    plan.block_rows = rows_for(plan.block_units, problem.units().columns());

    std::size_t const block_units = std::min(units, plan.block_units);
    auto const full_sweeps =
        std::clamp(affordable_sweeps(block_units), level.sweeps, level.most_sweeps);
    auto const sweeps = std::max<std::size_t>(
        2, std::lround(static_cast<double>(full_sweeps) / sweep_cost(problem, block_units)));
    if (units > plan.block_units) {
        plan.landmarks = landmarks_for(level, problem.parts());
        plan.early_sweeps = sweeps * 2 / 3;
    } else if (problem.units().are_rows()) {
        // A tiny table freezes soon, and then gains more from new starts than from slower cooling.
        plan.rounds = std::max<std::size_t>(1, sweeps / (8 + units * units / 16));
    }
    plan.late_sweeps = (sweeps - plan.early_sweeps) / plan.rounds;

    constexpr std::size_t most_useful_blocks = 16;  // more threads would only wait
    std::size_t const floats =
        block_units * (block_units + plan.landmarks + 3 * std::min(problem.parts(), block_units));
    plan.most_blocks =
        std::clamp<std::size_t>(block_memory / (floats * sizeof(float)), 1, most_useful_blocks);
    return plan;
}

}  // namespace epitome::detail

#include "sample/frame_draw.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

#include "core/parallel.hpp"
#include "geometry/smoother.hpp"
#include "sample/pool.hpp"
#include "sample/slot_draw.hpp"
#include "sharing/combine.hpp"
#include "split/methods/registry.hpp"

namespace epitome::detail {
namespace {

/// A stratum's part of a region, as a hash of the stratum and then the region. In this order the
/// strata are shuffled, but each is in one piece.
using Cell = std::pair<std::uint64_t, std::size_t>;

struct CellSum {
    Cell::first_type stratum = 0;
    std::size_t region = 0;
    ChanceSum sum = {};
};

/// Systematic rounding, under which each stratum and the whole are off by less than one.
std::map<Cell, std::size_t> round_cells(std::map<Cell, ChanceSum> const& own, Team const& team,
                                        std::uint64_t seed) {
    std::vector<CellSum> cells;
    cells.reserve(own.size());
    for (auto const& [cell, sum] : own) {
        cells.push_back({cell.first, cell.second, sum});
    }
    join_lists(team, cells);
    std::ranges::sort(cells, {}, [](auto const& cell) { return Cell(cell.stratum, cell.region); });
    ChanceSum running;
    running.add(Random(derive_key(seed, "cells")).uniform());
    std::map<Cell, std::size_t> sizes;
    for (auto const& [stratum, region, sum] : cells) {
        std::size_t const before = running.whole();
        running = running + sum;
        sizes[{stratum, region}] += running.whole() - before;
    }
    return sizes;
}

void condition_strata(RowBatch& units, std::function<std::size_t(std::int32_t)> const& size_of) {
    std::map<std::int32_t, std::vector<Row>> strata;
    for (Row i = 0; i < units.size(); ++i) {
        strata[stratum_of(units, i)].push_back(i);
    }
    auto& chances = units.targets.back();
    for (auto const& [stratum, places] : strata) {
        std::vector<double> own(places.size());
        std::ranges::transform(places, own.begin(), [&](Row i) { return chances[i]; });
        condition_on_size(own, size_of(stratum));
        for (std::size_t i = 0; i < own.size(); ++i) {
            chances[places[i]] = own[i];
        }
    }
}

/// The points with one more column, whose variance is `share` of the others' together.
Matrix<float> with_column(Points points, std::span<double const> values, double share) {
    Matrix<float> wider(points.rows(), points.columns() + 1);
    for (std::size_t i = 0; i < points.rows(); ++i) {
        *std::ranges::copy(points.row(i), wider.row(i).begin()).out =
            static_cast<float>(values[i] - values[0]);
    }
    auto const shapes = shapes_of(wider);
    double others = 0;
    for (std::size_t j = 0; j < points.columns(); ++j) {
        others += shapes[j].deviation * shapes[j].deviation;
    }
    for (std::size_t i = 0; i < points.rows() && shapes.back().deviation > 0; ++i) {
        wider.row(i).back() *= static_cast<float>(std::sqrt(others > 0 ? share * others : 1) /
                                                  shapes.back().deviation);
    }
    return wider;
}

std::vector<Row> draw_region(RowBatch& units, SplitOptions options) {
    if (method_of(options).regions == RegionNeed::any_rows) {
        units.own_points = {units.size(), 0};
        options.level_columns.clear();
    } else {
        // The weights are balanced only if the small sizes are told apart too.
        if (auto logs = units.order; !logs.empty()) {
            std::ranges::transform(logs, logs.begin(), [](double size) { return std::log(size); });
            units.own_points =
                with_column(units.points(), logs, 1 / (1.0 + units.points().columns()));
        }
        // This keeps the rows of a sample of clusters near the number asked for.
        if (!units.groups.empty()) {
            units.own_points = with_column(units.points(), units.targets.front(), 1);
        }
    }
    options.strata = units.strata;
    return draw_by_slots(units.points(), units.targets.back(), options);
}

/// A region is held as records, as rows, as copies and in the method's own forms.
int threads_for_regions(std::size_t region_bytes, Streaming const& streaming,
                        Execution const& execution) {
    std::size_t const per_thread = (24 << 20) + 6 * region_bytes;
    return streaming.memory == 0 ? thread_count(execution)
                                 : std::clamp(static_cast<int>(streaming.memory / 3 / per_thread),
                                              1, thread_count(execution));
}

}  // namespace

std::vector<DrawnUnit> draw_units(EncodedRows const& units, Chances const& chances,
                                  SplitOptions const& options) {
    auto const& team = units.team();
    Pool pool(units, chances, options.seed, stage_of(options.execution, 0, 0.3));
    auto const& format = pool.format();
    std::size_t const bytes = format.record_bytes();
    // The pool of a small sample should be one region.
    std::size_t const most_units = 3 * region_rows(format.features) / 2;
    Regions const regions(pool.anchors(), format.features, most_units, pool.units_by_stratum(),
                          team);
    auto const cell_of = [&](std::int32_t stratum, std::size_t region) {
        return Cell(derive_key(options.seed, static_cast<std::uint64_t>(stratum)), region);
    };
    Bins records(regions.count(), side_budget(units.streaming()), units.streaming());
    std::map<Cell, ChanceSum> sums;
    pool.take([&](RowBatch const& batch) {
        format.write(batch, [&](std::size_t i) {
            std::size_t const region = regions.of(anchor_of(batch, i), stratum_of(batch, i));
            if (regions.count() > 1) {
                sums[cell_of(stratum_of(batch, i), region)].add(batch.targets.back()[i]);
            }
            return records.extend(region, bytes);
        });
    });
    records.deliver(team.size);
    auto const sizes = round_cells(sums, team, options.seed);

    auto execution = stage_of(options.execution, 0.3, 1);
    execution.threads = threads_for_regions(most_units * bytes, units.streaming(), execution);
    std::vector<DrawnUnit> drawn;
    std::mutex in_turn;
    auto const draw_one = [&](std::size_t turn, int thread) {
        std::size_t const region = team.rank + turn * team.size;
        std::unique_lock lock(in_turn);
        auto batch = format.read(records.take(region));
        lock.unlock();
        auto own = options;
        own.seed = derive_key(derive_key(options.seed, "region"), region);
        own.execution = execution;
        if (regions.count() > 1) {
            own.execution = {1, thread == 0 ? stage_of(execution, 0, 0).on_progress : nullptr};
            // A large sample is even enough with less search.
            own.effort = std::max(SplitOptions::min_effort, own.effort - 1);
            condition_strata(batch,
                             [&](auto stratum) { return sizes.at(cell_of(stratum, region)); });
        }
        auto const places = draw_region(batch, own);
        lock.lock();
        for (Row const i : places) {
            drawn.push_back({format.has_groups ? batch.groups[i] : batch.numbers[i],
                             chances.of(measure_of(batch, i), stratum_of(batch, i))});
        }
    };
    parallel_for((regions.count() + team.size - 1 - team.rank) / team.size, execution, draw_one);
    share_drawn(team, drawn);
    return drawn;
}

void share_drawn(Team const& team, std::vector<DrawnUnit>& drawn) {
    join_lists(team, drawn);
    std::ranges::sort(drawn, {}, &DrawnUnit::key);
}

}  // namespace epitome::detail

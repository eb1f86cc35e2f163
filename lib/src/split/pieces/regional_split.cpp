#include "split/pieces/regional_split.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "sharing/combine.hpp"
#include "split/methods/design/group_table.hpp"
#include "split/methods/lottery/groups.hpp"
#include "split/methods/registry.hpp"
#include "split/pieces/batch_options.hpp"
#include "split/pieces/regions.hpp"
#include "split/pieces/row_sorting.hpp"

namespace epitome::detail {
namespace {

/// How a process divides its memory.
struct MemoryPlan {
    std::size_t rows = 0;
    int threads = 1;
};

MemoryPlan plan_memory(EncodedRows const& rows, Execution const& execution) {
    constexpr std::size_t megabyte = 1 << 20;
    auto const& format = rows.format;
    std::size_t const share = rows.count() * format.features * sizeof(float) / rows.team().size;
    MemoryPlan plan{share + 3 * share / 8 + 16 * megabyte, thread_count(execution)};
    // A region is held as records, as rows and in the method's own forms.
    std::size_t const per_thread =
        24 * megabyte + 4 * region_rows(format.features) * format.record_bytes();
    if (std::size_t const memory = rows.streaming().memory; memory > 0) {
        if (2 * per_thread > memory) {
            throw InputError(fmt::format("a table of {} encoded columns needs ", format.features) +
                             mention("memory", fmt::format("{}M", 2 * per_thread / megabyte + 1)));
        }
        plan.rows = std::min(memory / 2 - 80 * megabyte, rows.team().size > 1 ? plan.rows : memory);
        plan.threads = std::clamp(static_cast<int>(memory / 4 / per_thread), 1, plan.threads);
    }
    return plan;
}

/// A split for about these `sizes`, of which some may be 0. They are exact without groups.
Split split_region(RowBatch const& rows, std::size_t region, std::span<std::size_t const> sizes,
                   SplitOptions const& options) {
    BatchOptions own(rows, options);
    own.shares.clear();
    Labels parts;
    std::vector<std::size_t> filled;
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        bool const has_rows =
            sizes[part] > 0 || std::ranges::count(rows.fixed, static_cast<Part>(part)) > 0;
        if (has_rows) {
            parts.push_back(static_cast<Part>(part));
            filled.push_back(std::max<std::size_t>(sizes[part], 1));
            own.shares.push_back(own.counts_groups ? filled.back() : options.shares[part]);
        }
    }
    Labels fixed = rows.fixed;
    for (Part& part : fixed) {
        part = part == unassigned ? part : std::ranges::lower_bound(parts, part) - parts.begin();
    }
    own.fixed = fixed;
    Split split{Labels(rows.size(), 0)};
    SplitTask const task{rows.points(), filled,        derive_key(options.seed, region),
                         own.effort,    own.execution, own.level_columns};
    auto const method = method_of(options).constrained;
    if (parts.size() > 1 && own.counts_groups) {
        GroupTable const groups(task, own);
        split = groups.of_rows(method(Problem(groups.task(), groups.options())));
    } else if (parts.size() > 1) {
        split = method(Problem(task, own));
    }
    for (Part& label : split.labels) {
        label = parts[label];
    }
    return split;
}

/// What the regions' splits add up to.
struct RegionTotals {
    std::vector<std::size_t> held;  ///< Rows by stratum and part.
    bool has_equal_chances = true;
    std::size_t torn_groups = 0;

    auto fields() { return std::tie(held, has_equal_chances, torn_groups); }
    void merge(RegionTotals const& other) {
        std::ranges::transform(other.held, held, held.begin(), std::plus());
        has_equal_chances &= other.has_equal_chances;
        torn_groups += other.torn_groups;
    }
};

/// With groups each region rounds on its own, and the few rows that this adds are no fault.
std::size_t count_uneven_strata(Counts const& held, std::span<std::size_t const> sizes) {
    constexpr double tolerance = 0.01;
    auto const rows = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    std::size_t uneven = 0;
    for (std::size_t stratum = 0; stratum < held.rows(); ++stratum) {
        auto const own = held.row(stratum);
        double const share = static_cast<double>(std::reduce(own.begin(), own.end())) / rows;
        auto const is_near = [&](std::size_t count, std::size_t size) {
            double const due = share * static_cast<double>(size);
            return std::abs(static_cast<double>(count) - due) < std::max(2.0, tolerance * due);
        };
        uneven += std::ranges::equal(own, sizes, is_near) ? 0 : 1;
    }
    return uneven;
}

/// The sizes, and a warning for each constraint that is missed.
Split conclude(RegionTotals const& totals, EncodedRows const& rows, SplitOptions const& options) {
    Counts const held(totals.held, rows.stratum_rows.size(), options.shares.size());
    Split split{{}, part_totals(held), {}, totals.has_equal_chances, totals.torn_groups};
    if (split.torn_groups > 0) {
        split.warnings.push_back(torn_sets_warning(split.torn_groups));
    }
    char const* const cause =
        rows.format.has_groups ? "the rows that stay together" : "the fixed rows";
    if (auto const asked = part_sizes(rows.count(), options.shares);
        split.sizes != asked && !options.counts_groups) {
        split.warnings.push_back(missed_sizes_warning(split.sizes, asked, cause));
    }
    if (auto const uneven = count_uneven_strata(held, split.sizes);
        uneven > 0 && !options.counts_groups) {
        split.warnings.push_back(fmt::format(
            "{} keep {} of the strata from having their share in every part", cause, uneven));
    }
    if (!split.has_equal_chances) {
        split.warnings.emplace_back(unequal_chances_warning);
    }
    return split;
}

}  // namespace

Split split_in_regions(EncodedRows& rows, SplitOptions const& options, RoutePlan const& route,
                       LabelSink const& sink) {
    auto const& team = rows.team();
    auto const memory = plan_memory(rows, options.execution);
    auto staged = options;
    staged.execution = stage_of(options.execution, 0, 0.1);
    SortedRows sorted(rows, staged, route, memory.rows);

    std::size_t const parts = options.shares.size();
    RegionTotals totals{std::vector<std::size_t>(rows.stratum_rows.size() * parts)};
    auto execution = stage_of(options.execution, 0.1, 1);
    execution.threads = memory.threads;
    std::mutex in_turn;
    auto const split_one = [&](std::size_t turn, int thread) {
        std::size_t const region = team.rank + turn * team.size;
        auto const batch = sorted.take(region);
        auto alone = options;
        alone.execution = {1, thread == 0 ? stage_of(execution, 0, 0).on_progress : nullptr};
        auto const split = split_region(batch, region, sorted.sizes().row(region), alone);
        std::scoped_lock const lock(in_turn);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            ++totals.held[(batch.strata.empty() ? 0 : batch.strata[i]) * parts + split.labels[i]];
        }
        totals.merge({{}, split.has_equal_chances, split.torn_groups});
        sink(batch, split.labels);
    };
    parallel_for((sorted.sizes().rows() + team.size - 1 - team.rank) / team.size, execution,
                 split_one);
    combine(team, totals);
    return conclude(totals, rows, options);
}

}  // namespace epitome::detail

#include "split/regions/regional_split.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "split/constraints/problem.hpp"
#include "split/methods/holdout/holdout.hpp"
#include "split/methods/lottery/fair.hpp"
#include "split/methods/lottery/groups.hpp"

namespace epitome::detail {
namespace {

std::vector<std::int32_t> dense_or_none(std::span<std::int32_t const> codes) {
    return codes.empty() ? std::vector<std::int32_t>() : dense_codes(codes);
}

/// The rows of each region, in the table's order.
std::vector<std::vector<Row>> sort_into(Regions const& regions, Anchors const& anchors,
                                        std::span<std::int32_t const> strata, std::size_t rows,
                                        Execution const& execution) {
    constexpr std::size_t rows_per_task = 1 << 14;
    std::vector<Row> region_of(rows);
    parallel_for(rows / rows_per_task + 1, execution, [&](std::size_t task, int /*thread*/) {
        for (auto row = task * rows_per_task; row < std::min(rows, (task + 1) * rows_per_task);
             ++row) {
            region_of[row] =
                static_cast<Row>(regions.of(anchors[row], strata.empty() ? 0 : strata[row]));
        }
    });
    std::vector<std::vector<Row>> members(regions.count());
    for (Row row = 0; row < rows; ++row) {
        members[region_of[row]].push_back(row);
    }
    return members;
}

}  // namespace

SplitOptions RegionRows::adapt(SplitOptions options) const {
    options.groups = groups;
    options.strata = strata;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        options.targets[i].values = targets[i];
    }
    return options;
}

void RegionCounts::merge(RegionCounts const& other) {
    held.resize(std::max(held.size(), other.held.size()));
    std::ranges::transform(other.held, held, held.begin(), std::plus());
    has_equal_chances = has_equal_chances && other.has_equal_chances;
}

Labels split_region(RegionRows const& rows, std::size_t region, std::span<std::size_t const> sizes,
                    SplitOptions const& options, RegionCounts& counts) {
    auto own = rows.adapt(options);
    own.shares.clear();
    own.seed = derive_key(options.seed, region);
    Labels parts;
    std::vector<std::size_t> filled;
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        if (sizes[part] > 0) {
            parts.push_back(static_cast<Part>(part));
            filled.push_back(sizes[part]);
            own.shares.push_back(options.shares[part]);
        }
    }
    Labels labels(rows.points.rows(), 0);
    if (parts.size() > 1) {
        SplitTask const task{rows.points, filled,        own.seed,
                             own.effort,  own.execution, own.level_columns};
        auto split = (own.method == "fair" ? fair_split : holdout_split)(Problem(task, own));
        if (std::ranges::count(split.warnings, unequal_chances_warning) > 0) {
            counts.has_equal_chances = false;
        }
        labels = std::move(split.labels);
    }
    std::size_t const strata = rows.strata.empty() ? 1 : std::ranges::max(rows.strata) + 1;
    counts.held.resize(std::max(counts.held.size(), strata * sizes.size()));
    for (std::size_t row = 0; row < labels.size(); ++row) {
        labels[row] = parts[labels[row]];
        ++counts.held[(rows.strata.empty() ? 0 : rows.strata[row]) * sizes.size() + labels[row]];
    }
    return labels;
}

Split conclude_regions(RegionCounts const& counts, SplitOptions const& options) {
    std::size_t const parts = options.shares.size();
    Counts const held(counts.held, counts.held.size() / parts, parts);
    Split split{.sizes = part_totals(held)};
    std::size_t const rows = std::reduce(split.sizes.begin(), split.sizes.end());
    constexpr char const* cause = "the rows that stay together";
    if (auto const asked = part_sizes(rows, options.shares); split.sizes != asked) {
        split.warnings.push_back(missed_sizes_warning(split.sizes, asked, cause));
    }
    // With groups each region rounds on its own, and the few rows that this adds are no fault.
    constexpr double tolerance = 0.01;
    std::size_t uneven = 0;
    for (std::size_t stratum = 0; stratum < held.rows(); ++stratum) {
        auto const own = held.row(stratum);
        double const share =
            static_cast<double>(std::reduce(own.begin(), own.end())) / static_cast<double>(rows);
        uneven += std::ranges::equal(own, split.sizes,
                                     [&](std::size_t count, std::size_t size) {
                                         double const due = share * static_cast<double>(size);
                                         return std::abs(static_cast<double>(count) - due) <
                                                std::max(2.0, tolerance * due);
                                     })
                      ? 0
                      : 1;
    }
    if (uneven > 0) {
        split.warnings.push_back(fmt::format(
            "{} keep {} of the strata from having their share in every part", cause, uneven));
    }
    if (!counts.has_equal_chances) {
        split.warnings.emplace_back(unequal_chances_warning);
    }
    return split;
}

std::optional<Split> split_in_regions(Points points, SplitOptions const& options) {
    if (!has_regions({points.rows(), points.columns()}, options)) {
        return std::nullopt;
    }
    auto const strata = dense_or_none(options.strata);
    auto const groups = dense_or_none(options.groups);
    std::vector<std::size_t> stratum_rows(strata.empty() ? 1 : std::ranges::max(strata) + 1);
    Anchors const anchors(points, groups, {});
    if (!has_regions({points.rows(), points.columns(), stratum_rows.size(), anchors.group_sizes()},
                     options)) {
        return std::nullopt;
    }
    stratum_rows.resize(groups.empty() ? stratum_rows.size() : 1);
    RegionSample sample;
    for (Row row = 0; row < points.rows(); ++row) {
        std::int32_t const stratum = stratum_rows.size() > 1 ? strata[row] : 0;
        ++stratum_rows[stratum];
        if (RegionSample::takes(row, points.columns())) {
            sample.add(row, anchors[row], stratum);
        }
    }
    Regions const regions(sample, points.columns(), stratum_rows);
    auto const& execution = options.execution;
    auto const members =
        sort_into(regions, anchors, strata, points.rows(), stage_of(execution, 0, 0.03));
    std::vector<std::size_t> lengths(members.size());
    std::ranges::transform(members, lengths.begin(), std::ranges::size);
    auto const sizes = regions.draw_sizes(lengths, options, anchors.group_sizes().divisor);

    Labels labels(points.rows());
    std::vector<RegionCounts> counts(thread_count(execution));
    parallel_for(members.size(), stage_of(execution, 0.03, 1), [&](std::size_t region, int thread) {
        auto const& own = members[region];
        auto const codes = entries_at<std::int32_t>(groups, own);
        RegionRows rows{gather(points, own),
                        codes_by_appearance(std::vector<std::uint64_t>(codes.begin(), codes.end())),
                        entries_at<std::int32_t>(strata, own)};
        for (Target const& target : options.targets) {
            rows.targets.push_back(entries_at(target.values, own));
        }
        auto alone = options;
        alone.execution = {1, thread == 0 ? stage_of(execution, 0, 0).on_progress : nullptr};
        auto const drawn = split_region(rows, region, sizes.row(region), alone, counts[thread]);
        for (std::size_t i = 0; i < own.size(); ++i) {
            labels[own[i]] = drawn[i];
        }
    });
    RegionCounts all;
    std::ranges::for_each(counts, [&](RegionCounts const& own) { all.merge(own); });
    auto split = conclude_regions(all, options);
    split.labels = std::move(labels);
    return split;
}

}  // namespace epitome::detail

#include "split/pieces/route.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "split/methods/design/biased_coin.hpp"
#include "split/methods/registry.hpp"
#include "split/pieces/regions.hpp"

namespace epitome::detail {

Message reason_for_whole_table(SplitOptions const& options, bool keeps_rows_apart) {
    if (method_of(options).regions == RegionNeed::whole_table) {
        return mention("method", options.method) + " needs the whole table";
    }
    if (options.method == nearly_random_name && !options.fixed.empty()) {
        return "an enrolment needs the whole table";
    }
    if (keeps_rows_apart || !options.apart.empty()) {
        return mention("apart") + " needs the whole table";
    }
    return options.tags.columns() > 0 ? "strata of several tags need the whole table" : "";
}

RoutePlan plan_route(EncodedRows const& rows, SplitOptions const& options) {
    constexpr std::size_t least_regions = 4;
    constexpr std::size_t most_parts = 1000;
    constexpr std::size_t most_strata = 1 << 16;
    constexpr std::size_t most_counts = 1'000'000;
    std::size_t const region = region_rows(rows.format.features);
    std::size_t const parts = options.shares.size();
    std::size_t const strata = rows.stratum_rows.size();
    RoutePlan plan;
    plan.is_short = rows.count() <= least_regions * region;
    plan.reason = reason_for_whole_table(options, false);
    plan.in_order = rows.format.has_order;
    if (plan.in_order || !plan.reason.empty()) {
        return plan;
    }
    if (plan.is_short) {
        plan.reason = "the table has too few rows to be cut";
    } else if (parts > most_parts || strata > most_strata || strata * parts > most_counts) {
        plan.reason = "there are too many parts or strata";
    } else if (rows.format.has_groups) {
        KeyCensus census(rows.count(), rows.streaming());
        rows.for_each([&](RowBatch const& batch) { census.add(batch.groups); });
        plan.groups = census.counts();
        // A region can meet its sizes only if it has many groups, and none is large.
        if (plan.groups.largest > region / 16 ||
            rows.count() / plan.groups.distinct > region / std::max<std::size_t>(256, 16 * parts)) {
            plan.reason = "the groups are too large";
        }
    }
    plan.in_regions = plan.reason.empty();
    return plan;
}

}  // namespace epitome::detail

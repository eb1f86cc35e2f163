/// The one place that decides whether a table is split as a whole or in regions.
#pragma once

#include "epitome/jobs/split_job.hpp"
#include "sharing/meeting.hpp"
#include "table/encoded_rows.hpp"

namespace epitome::detail {

/// Why these options need the whole table, whatever its shape. Empty if they do not.
[[nodiscard]] Message reason_for_whole_table(SplitOptions const& options, bool keeps_rows_apart);

struct RoutePlan : Route {
    KeyCounts groups = {};  ///< In regions, their sizes.
};

/// The rows have taken their constraints. A long table with groups takes a pass. Collective.
[[nodiscard]] RoutePlan plan_route(EncodedRows const& rows, SplitOptions const& options);

}  // namespace epitome::detail

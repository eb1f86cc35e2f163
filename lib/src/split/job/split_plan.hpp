#pragma once

#include "epitome/jobs/split_job.hpp"
#include "score/prepared_table.hpp"
#include "split/job/targets.hpp"
#include "split/methods/design/apart.hpp"

namespace epitome::detail {

/// Also checks that there are no names, or one for each part.
void check_part_names(std::span<std::string const> names, std::size_t parts);

/// The method that is named, or else the default.
[[nodiscard]] std::string method_of(SplitRequest const& request);

/// Whether the method and its constraints can work with a `LevelColumn`.
[[nodiscard]] bool takes_level_codes(SplitRequest const& request);
[[nodiscard]] std::vector<LevelColumn> level_columns_of(EncodedTable const& table);

/// A request in the terms of `split`. The split and the analysis of its effect both start here, so
/// that they draw from one design.
struct SplitPlan {
    /// Throws InputError where the table and the options do not fit each other.
    SplitPlan(SplitRequest request, std::vector<Message>& warnings);
    SplitPlan(SplitPlan const&) = delete;
    SplitPlan& operator=(SplitPlan const&) = delete;

    PreparedTable table;
    ApartNames apart_names;
    Targets targets;
    std::vector<std::string> stratum_names;
    SplitOptions options;  ///< It refers to this plan, and to whatever the request referred to.
};

}  // namespace epitome::detail

#pragma once

#include <optional>

#include "epitome/jobs/split_job.hpp"
#include "score/apart.hpp"
#include "score/prepared_table.hpp"
#include "split/pieces/batch_options.hpp"

namespace epitome::detail {

/// The request's options, with the method that is named or else the default.
[[nodiscard]] SplitOptions options_with_method(SplitRequest const& request);

/// A request in the terms of `split`. The split and the analysis of its effect both start here, so
/// that they draw from one design.
struct SplitPlan {
    /// Of the request's own table. Throws InputError where the table and the options do not fit
    /// each other.
    SplitPlan(SplitRequest request, std::vector<Message>& warnings);
    /// Of a table in pieces. Collective. Refers to the pieces and to `streaming`.
    SplitPlan(TablePieces const& pieces, SplitRequest request, Streaming const& streaming,
              std::vector<Message>& warnings);
    SplitPlan(SplitPlan const&) = delete;
    SplitPlan& operator=(SplitPlan const&) = delete;

    [[nodiscard]] std::string name_of_stratum(std::size_t stratum) const;

    PreparedTable table;
    ApartNames apart_names;
    CopiesFound copies;
    std::vector<std::string> part_names;
    std::vector<double> capacities;
    double seconds_on_copies = 0;
    bool has_groups = false;  ///< Of the user's, as opposed to those that copies form.
    /// It refers to this plan, and to whatever the request referred to. With a table in memory,
    /// `split` gives the job's labels under these.
    SplitOptions options;

private:
    void take_targets(NamedTable const& targets, std::vector<Message>& warnings);
    void settle(SplitRequest& request, std::vector<Message>& warnings);

    std::vector<std::vector<double>> target_values_;
    std::span<std::int32_t const> listed_strata_;
    std::vector<std::string> stratum_names_;  ///< By listed code.
    std::optional<BatchOptions> of_held_rows_;
};

}  // namespace epitome::detail

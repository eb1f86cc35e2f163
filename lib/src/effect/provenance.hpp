/// Where a trial's labels come from: whether a design gives them and, if not, why.
#pragma once

#include <memory>

#include "epitome/jobs/effect_job.hpp"
#include "split/job/split_plan.hpp"

namespace epitome::detail {

struct Provenance {
    /// The baseline, encoded, and the design as far as it is known.
    std::unique_ptr<SplitPlan> plan;
    bool is_drawn = false;    ///< Whether the labels are a draw of that design.
    bool is_assumed = false;  ///< Whether only the user says so, of a shuffle by another tool.
    bool has_later_columns = false;  ///< Whether the plan may hold some from after the allocation.
    Labels label_of_part = {};
    std::vector<std::int32_t> steps = {};  ///< For an enrolment, each row's.
    std::vector<Message> warnings = {};
};

/// Without a record, it tries the methods and leaves out the columns that users tend to forget,
/// each of which costs a split. The outcome must be the last of the ignored columns. Throws
/// InputError if the baseline differs from the record's, or if the design balanced the outcome.
[[nodiscard]] Provenance trace_labels(EffectRequest const& request);

/// Each row's part, by the design's numbers.
[[nodiscard]] Labels parts_of(LabelsView labels, LabelsView label_of_part);

}  // namespace epitome::detail

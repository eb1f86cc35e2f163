/// Whether a design gives a trial's labels and, if not, why.
#pragma once

#include <optional>

#include "epitome/jobs/effect_job.hpp"
#include "split/job/split_plan.hpp"

namespace epitome::detail {

/// For each part of `drawn`, the label that its rows have. Empty unless the two partitions are one.
[[nodiscard]] std::optional<Labels> labels_of_parts(LabelsView drawn, LabelsView labels);

/// The likely cause of a `plan` that does not give the request's labels. It tries the usual slips,
/// each of which costs a split.
[[nodiscard]] Message explain_mismatch(EffectRequest const& request, SplitPlan const& plan,
                                       Split const& drawn);

}  // namespace epitome::detail

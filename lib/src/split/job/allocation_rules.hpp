/// What an allocation adds to the split job: capacities, and the checks that a trial needs.
#pragma once

#include "split/job/split_plan.hpp"

namespace epitome::detail {

/// Throws InputError if a column names participants, and one has several rows that no option binds
/// or frees. Such a participant could be in two arms.
void refuse_repeated_participants(SplitRequest const& request);

/// Sets the request's shares from its capacities, for a table of so many rows, and leaves a
/// capacity for each part. A part whose share exceeds its capacity is filled, and the others share
/// the rest. Throws InputError if the rows do not fit.
void fit_to_capacities(SplitRequest& request, std::size_t rows);

/// The first part that holds more than its capacity. `capacities` may be empty.
[[nodiscard]] std::optional<std::size_t> first_overfull(std::span<std::size_t const> sizes,
                                                        std::span<double const> capacities);

/// Throws InputError if a part of the report holds more than its capacity. Warns if a trial in
/// memory has too few possible allocations for a significant result.
void check_allocation(SplitPlan const& plan, SplitReport& report);

}  // namespace epitome::detail

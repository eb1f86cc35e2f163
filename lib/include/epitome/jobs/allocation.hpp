/// The arms of a trial, or the plates of an assay: `run_split` with the defaults of `allocate`.
///
///     request.options.is_allocation = true;
///     request.options.seed = secret_seed();
///     auto const report = run_split(std::move(request));
///
/// The default method is then `nearly-random`. With fixed rows, it enrols the others in turn.
#pragma once

#include <cstdint>

#include "epitome/jobs/split_job.hpp"

namespace epitome {

/// The options of a split, and the capacities.
[[nodiscard]] Options allocation_options(SplitRequest& request);

/// The request, without its tables, with the shares and the parts' names that its capacities give
/// on so many rows. Throws InputError if the rows do not fit.
[[nodiscard]] SplitRequest with_shares_of_capacities(SplitRequest const& request, std::size_t rows);

/// From the operating system's source of randomness.
[[nodiscard]] std::uint64_t secret_seed();

}  // namespace epitome

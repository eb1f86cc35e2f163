/// What a user should know about a median that was found without an error.
#pragma once

#include "epitome/jobs/median_job.hpp"

namespace epitome::detail {

/// Appends to the report's warnings. Its other members must be complete.
void add_median_warnings(MedianReport& report, MedianOptions const& options);

}  // namespace epitome::detail

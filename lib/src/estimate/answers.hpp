/// Finds each drawn row among the answers, which may have been sorted and saved by another program.
#pragma once

#include <vector>

#include "epitome/jobs/sample_job.hpp"

namespace epitome::detail {

/// Throws InputError unless the sample could be one of this frame.
void check_sample(Sample const& sample, NamedTable const& frame);

/// For each of the sample's rows, its row in `answers`. Rows are known by their ID, or else by all
/// the columns but `outcome` that the tables share. Numbers are compared to 7 digits, and text in
/// any letter case. Throws InputError unless the answers have exactly the sample's rows.
[[nodiscard]] std::vector<std::size_t> match_answers(NamedTable const& frame, Sample const& sample,
                                                     NamedTable const& answers,
                                                     std::string const& outcome);

}  // namespace epitome::detail

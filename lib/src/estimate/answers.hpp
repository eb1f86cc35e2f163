/// Finds each drawn row among the answers, which may have been sorted and saved by another program.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "epitome/jobs/sample_job.hpp"

namespace epitome::detail {

/// Throws InputError unless the sample could be one of this frame.
void check_sample(Sample const& sample, NamedTable const& frame);

inline constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

/// For each of the sample's rows, its row in `answers`, or `no_row`. Rows are known by their ID, or
/// else by all the columns but `outcome` that the tables share. Numbers are compared to 7 digits,
/// and text in any letter case. Where a column could be an ID, up to half of a row's cells may have
/// changed. Throws InputError for an answer that is no drawn row, or a second one.
[[nodiscard]] std::vector<std::size_t> match_answers(NamedTable const& frame, Sample const& sample,
                                                     NamedTable const& answers,
                                                     std::string const& outcome,
                                                     std::vector<Message>& warnings);

/// `with_rows`, with missing cells for each `no_row`. The answers must have a row.
[[nodiscard]] NamedTable with_rows_or_blanks(NamedTable const& answers,
                                             std::span<std::size_t const> rows);

}  // namespace epitome::detail

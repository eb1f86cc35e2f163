/// The standard error of a test set's score.
#pragma once

#include <cstddef>
#include <span>

#include "epitome/jobs/split_job.hpp"

namespace epitome {

/// How far the mean of `losses`, one for each of the `test_rows`, is likely to lie from the model's
/// mean loss on new rows. Of the request only the table, its targets and its groups count.
///
/// It holds for a split by any method or tool. The rows' difficulty explains a share of the losses,
/// and for that share the test set's known distance from the whole table takes the place of chance.
/// So a balanced test set gets the smaller error that it has earned. Groups and copies each count
/// once. Throws InputError for fewer than two of those, or for a loss that is not finite.
[[nodiscard]] double standard_error(SplitRequest request, std::span<std::size_t const> test_rows,
                                    std::span<double const> losses);

}  // namespace epitome

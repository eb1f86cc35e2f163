/// Jobs that start in parallel and finish in order.
#pragma once

#include <cstddef>
#include <functional>

#include "epitome/core/execution.hpp"

namespace epitome::detail {

/// Long work calls this often, with the share of its job that is done. It reports progress, and
/// throws if the work is cancelled.
using ProgressCallback = std::function<void(double)>;

/// One stage of a job. The job has `slot` to itself from its first stage to the end of its second.
using PipelineStage =
    std::function<void(std::size_t job, std::size_t slot, ProgressCallback const& progress)>;

/// Runs `in_parallel` and then `in_order` for each job. The second stages run one at a time by
/// rising job, so they may share state and still give one result for any number of threads.
/// A second stage may run inside a first stage's progress callback, on the same thread.
/// With more `slots` than threads, a thread that ends a short job need not wait for a long one.
void run_ordered_pipeline(std::size_t jobs, std::size_t slots, Execution const& execution,
                          PipelineStage const& in_parallel, PipelineStage const& in_order);

}  // namespace epitome::detail

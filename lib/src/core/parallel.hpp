/// Loops on OpenMP threads that exceptions and progress reports can leave safely.
#pragma once

#include <cstddef>
#include <functional>

#include "epitome/core/execution.hpp"

namespace epitome {

/// The number of threads that `execution` stands for.
[[nodiscard]] int thread_count(Execution const& execution);

inline void report_progress(Execution const& execution, double share_done) {
    if (execution.on_progress) {
        execution.on_progress(share_done);
    }
}

/// The execution of one stage of a job, whose progress fills [from, to] of the job's.
/// It refers to `whole`, which must outlive it.
[[nodiscard]] Execution stage_of(Execution const& whole, double from, double to);

/// Calls `body(index, thread)` for each index below `count`, dealt on demand in rising order, and
/// reports progress. `thread` is below `thread_count(execution)` and serves to pick scratch space.
/// After an exception no further index starts, and that of the least index is rethrown.
void parallel_for(std::size_t count, Execution const& execution,
                  std::function<void(std::size_t, int)> const& body);

}  // namespace epitome

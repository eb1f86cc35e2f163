/// Deals tasks to the ranks on demand, and gathers their rows on rank 0.
///
/// Every rank, 0 too, computes on a second thread, while its main thread sleeps between messages.
/// So no rank waits for another's task, and results and stop requests flow during a long one.
///
/// A rank asks for as many tasks as it would finish in one time slice at the pace of its last
/// batch. It gets at most half of its share of those left, so that all ranks end together. A batch
/// is only lent: after two slices the rank sends what it has and returns the tasks that it has not
/// begun. Costs may therefore jump by any factor.
#pragma once

#include <cstdint>
#include <functional>

#include "parallel/mpi_team.hpp"
#include "parallel/task.hpp"

namespace epitome::parallel {

/// The tasks to do, enumerated lazily.
struct Backlog {
    std::uint64_t size = 0;
    std::function<Task()> next;  ///< Called at most `size` times.
};

/// Rank 0's side. Each other rank must call `work`. It passes on results as they come, until all
/// tasks have ended or any rank has a stop signal. It then calls `save`, and only after that waits
/// for the workers, as one may be dead.
void coordinate(MpiTeam const& team, TaskFunction function, Backlog backlog,
                std::function<void(Results const&)> const& on_results,
                std::function<void()> const& save);

/// Computes what rank 0 deals, until it is dismissed.
void work(MpiTeam const& team, TaskFunction function);

/// Whether a stopped run left a task running. If so, end the process with `std::_Exit`, as static
/// objects must not be destroyed under it.
[[nodiscard]] bool task_left_running();

}  // namespace epitome::parallel

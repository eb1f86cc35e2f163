#include "storage/ledger.hpp"

#include <cmath>

#include "core/ensure.hpp"
#include "experiments/plan.hpp"

namespace epitome::experiments {
namespace {

void insert(std::vector<bool>& set, Task task) {
    if (task >= set.size()) {
        constexpr std::size_t headroom = 4096;
        ensure(task < max_tasks, "task numbers are within the limit");
        set.resize(task + headroom);
    }
    set[task] = true;
}

}  // namespace

void Ledger::add(parallel::Results const& results, double seconds) {
    for (auto const task : results.tasks) {
        if (has_failed(task)) {
            failed_[task] = false;
            --progress_.failed;
        }
        if (!is_done(task)) {
            insert(done_, task);
            ++progress_.done;
        }
    }
    for (auto const& failure : results.failures) {
        if (!is_done(failure.task) && !has_failed(failure.task)) {
            insert(failed_, failure.task);
            ++progress_.failed;
        }
    }
    progress_.elapsed_seconds += seconds;
    if (seconds > 0 && results.size() > 0) {
        update_pace(results.size(), seconds);
    }
}

/// Costs drift along a sweep, so the past fades, and the last fifth of the time counts most.
void Ledger::update_pace(std::size_t tasks, double seconds) {
    constexpr double remembered_share = 0.2;
    timed_seconds_ += seconds;
    double const kept = std::exp(-seconds / (remembered_share * timed_seconds_));
    recent_seconds_ = kept * recent_seconds_ + seconds;
    recent_tasks_ = kept * recent_tasks_ + static_cast<double>(tasks);
    progress_.seconds_per_task = recent_seconds_ / recent_tasks_;
}

}  // namespace epitome::experiments

#pragma once

#include <cstdint>
#include <vector>

#include "experiments/observer.hpp"
#include "parallel/task.hpp"

namespace epitome::experiments {

/// Which tasks are done or have failed, in at most two bits each, and how fast they end.
class Ledger {
public:
    explicit Ledger(std::uint64_t tasks) { progress_.tasks = tasks; }

    /// `seconds` is the wall time since the results before; 0 for results taken from a file.
    void add(parallel::Results const& results, double seconds);

    [[nodiscard]] bool is_done(parallel::Task task) const { return has(done_, task); }
    [[nodiscard]] bool has_failed(parallel::Task task) const { return has(failed_, task); }
    [[nodiscard]] std::vector<bool> const& failed_tasks() const { return failed_; }
    [[nodiscard]] Progress const& progress() const { return progress_; }

private:
    static bool has(std::vector<bool> const& set, parallel::Task task) {
        return task < set.size() && set[task];
    }

    void update_pace(std::size_t tasks, double seconds);

    std::vector<bool> done_;
    std::vector<bool> failed_;
    Progress progress_;
    double timed_seconds_ = 0;
    double recent_seconds_ = 0;
    double recent_tasks_ = 0;
};

}  // namespace epitome::experiments

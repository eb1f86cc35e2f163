#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <thread>

#include "core/stopwatch.hpp"
#include "mail.hpp"

namespace epitome::parallel {

/// Runs one rank's batches on a thread of its own, and says when there is something to report.
class Executor {
public:
    Executor(TaskFunction function, int ranks);
    Executor(Executor const&) = delete;
    Executor& operator=(Executor const&) = delete;

    /// Leaves the thread behind if its task does not stop at once.
    ~Executor();

    /// Only after a report that wanted tasks.
    void start(Batch batch);

    /// Whether it has reported that it wants tasks, and got none yet.
    [[nodiscard]] bool is_waiting() const { return is_waiting_; }

    /// A report, if the batch ends within `patience` or is overdue.
    [[nodiscard]] std::optional<Report> next_report(std::chrono::microseconds patience);

    /// Stops the running task, and hands over the finished ones.
    [[nodiscard]] Report last_report();

private:
    struct Shared;

    [[nodiscard]] std::uint64_t next_batch_size() const;

    std::shared_ptr<Shared> shared_;
    std::jthread thread_;
    double slice_seconds_;
    bool is_waiting_ = false;
    Stopwatch batch_clock_;
    std::size_t ended_in_batch_ = 0;
};

}  // namespace epitome::parallel

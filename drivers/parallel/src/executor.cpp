#include "executor.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <new>
#include <utility>

#include "parallel/scheduler.hpp"

namespace epitome::parallel {
namespace {

constexpr double max_batch_size = 32'768;

std::atomic<bool> thread_left_behind = false;

/// How long a batch should take. It must be long beside a round trip to the coordinator. It grows
/// with the ranks, up to 4,000 of them, so that the coordinator gets at most 10,000 reports a
/// second. A rank reports after two slices at the latest, so a kill loses less than a second.
double slice_seconds_for(int ranks) {
    return std::clamp(ranks * 1e-4, 0.1, 0.4);
}

std::string cut_between_letters(std::string_view message) {
    auto length = std::min(message.size(), max_message_bytes);
    auto const is_inside_letter = [&] { return (message[length] & 0xC0) == 0x80; };
    while (length > 0 && length < message.size() && is_inside_letter()) {
        --length;
    }
    return std::string(message.substr(0, length));
}

/// The message of the task's failure, if it fails.
std::optional<std::string> attempt(TaskFunction const& function, Task task, Row& row,
                                   std::stop_token const& stop) {
    try {
        row.values.clear();
        row.attachment.clear();
        function(task, row, stop);
        return std::nullopt;
    } catch (std::bad_alloc const&) {
        return "out of memory";
    } catch (std::exception const& error) {
        return cut_between_letters(error.what());
    } catch (...) {
        return "it threw something that is no std::exception";
    }
}

}  // namespace

struct Executor::Shared {
    std::mutex mutex;
    std::condition_variable_any changed;
    Batch batch;
    std::size_t begun = 0;
    bool is_busy = false;
    Results results;

    void serve(TaskFunction const& function, std::stop_token const& stop) {
        std::unique_lock lock(mutex);
        while (changed.wait(lock, stop, [&] { return is_busy; })) {
            run_batch(function, stop, lock);
            is_busy = false;
            changed.notify_all();
        }
    }

    void run_batch(TaskFunction const& function, std::stop_token const& stop,
                   std::unique_lock<std::mutex>& lock) {
        Row row;
        while (begun < batch.size() && !stop.stop_requested()) {
            Task const task = batch[begun++];
            lock.unlock();
            auto failure = attempt(function, task, row, stop);
            lock.lock();
            if (failure) {
                results.failures.push_back({task, std::move(*failure)});
            } else {
                results.tasks.push_back(task);
                results.values.insert(results.values.end(), row.values.begin(), row.values.end());
                if (!row.attachment.empty()) {
                    results.attachments.push_back({task, std::move(row.attachment)});
                }
            }
        }
    }

    /// The caller holds the mutex.
    Report harvest() {
        Report report{std::exchange(results, {})};
        report.returned.assign(batch.begin() + static_cast<std::ptrdiff_t>(begun), batch.end());
        batch.resize(begun);
        return report;
    }
};

Executor::Executor(TaskFunction function, int ranks)
    : shared_(std::make_shared<Shared>()),
      thread_([shared = shared_, function = std::move(function)](std::stop_token const& stop) {
          shared->serve(function, stop);
      }),
      slice_seconds_(slice_seconds_for(ranks)) {}

Executor::~Executor() {
    constexpr std::chrono::milliseconds patience(50);
    thread_.request_stop();
    std::unique_lock lock(shared_->mutex);
    if (!shared_->changed.wait_for(lock, patience, [&] { return !shared_->is_busy; })) {
        thread_left_behind = true;
        thread_.detach();
    }
}

void Executor::start(Batch batch) {
    is_waiting_ = false;
    batch_clock_ = {};
    ended_in_batch_ = 0;
    {
        std::scoped_lock const lock(shared_->mutex);
        shared_->batch = std::move(batch);
        shared_->begun = 0;
        shared_->is_busy = true;
    }
    shared_->changed.notify_all();
}

std::optional<Report> Executor::next_report(std::chrono::microseconds patience) {
    std::unique_lock lock(shared_->mutex);
    auto const needs_tasks = [&] { return !shared_->is_busy && !is_waiting_; };
    bool const has_ended = patience.count() > 0
                               ? shared_->changed.wait_for(lock, patience, needs_tasks)
                               : needs_tasks();
    bool const has_news = shared_->results.size() > 0 || shared_->begun < shared_->batch.size();
    bool const is_overdue = has_news && batch_clock_.seconds() > 2 * slice_seconds_;
    if (!has_ended && !is_overdue) {
        return std::nullopt;
    }
    auto report = shared_->harvest();
    ended_in_batch_ += report.results.size();
    if (has_ended) {
        is_waiting_ = true;
        report.wanted = next_batch_size();
    }
    return report;
}

Report Executor::last_report() {
    std::unique_lock lock(shared_->mutex);
    auto report = shared_->harvest();
    report.is_last = true;
    lock.unlock();
    // Only now, or the exception that cancels the task could be reported as its failure.
    thread_.request_stop();
    return report;
}

std::uint64_t Executor::next_batch_size() const {
    constexpr double clock_resolution = 1e-9;
    double const tasks_per_second =
        static_cast<double>(ended_in_batch_) / (batch_clock_.seconds() + clock_resolution);
    return static_cast<std::uint64_t>(
        std::clamp(tasks_per_second * slice_seconds_, 1.0, max_batch_size));
}

bool task_left_running() {
    return thread_left_behind;
}

}  // namespace epitome::parallel

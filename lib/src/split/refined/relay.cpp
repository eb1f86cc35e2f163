#include "split/refined/relay.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "epitome/core/detail/parallel.hpp"

namespace epitome::detail {
namespace {

/// Ends a job after another has failed.
struct Abandoned {};

class Baton {
public:
    Baton(std::size_t jobs, Execution const& execution) : jobs_(jobs), execution_(execution) {}

    void pulse(std::size_t job, int thread, double share) {
        if (dropped_) {
            throw Abandoned();
        }
        if (thread == 0) {
            std::size_t const holder = holder_;
            double const done = static_cast<double>(holder) + (job == holder ? share : 0);
            reported_ = std::max(reported_, done / static_cast<double>(jobs_));
            report_progress(execution_, reported_);
        }
    }

    void wait_for_turn(std::size_t job, int thread) {
        constexpr std::chrono::milliseconds patience(50);
        while (holder_ != job) {
            pulse(job, thread, 0);
            std::unique_lock lock(mutex_);
            passed_.wait_for(lock, patience, [&] { return holder_ == job || dropped_; });
        }
    }

    void pass() {
        std::scoped_lock const lock(mutex_);
        ++holder_;
        passed_.notify_all();
    }

    void drop() { dropped_ = true; }

private:
    std::size_t jobs_;
    Execution const& execution_;
    std::atomic<std::size_t> holder_ = 0;
    std::atomic<bool> dropped_ = false;
    double reported_ = 0;
    std::mutex mutex_;
    std::condition_variable passed_;
};

}  // namespace

void run_relay(std::size_t jobs, Execution const& execution, RelayStage const& in_parallel,
               RelayStage const& in_order) {
    Baton baton(jobs, execution);
    auto const threads = std::min(static_cast<std::size_t>(thread_count(execution)), jobs);
    std::atomic<std::size_t> next = 0;
    parallel_for(threads, {static_cast<int>(threads)}, [&](std::size_t, int thread) {
        try {
            for (auto job = next++; job < jobs; job = next++) {
                Pulse const pulse = [&](double share) { baton.pulse(job, thread, share); };
                in_parallel(job, thread, pulse);
                baton.wait_for_turn(job, thread);
                in_order(job, thread, pulse);
                baton.pass();
            }
            // The calling thread goes on reporting until the last job is done.
            baton.wait_for_turn(jobs, thread);
        } catch (Abandoned const&) {
            return;
        } catch (...) {
            baton.drop();
            throw;
        }
    });
}

}  // namespace epitome::detail

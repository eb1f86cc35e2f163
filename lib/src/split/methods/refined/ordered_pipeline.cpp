#include "split/methods/refined/ordered_pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "core/parallel.hpp"

namespace epitome::detail {
namespace {

/// Ends a job after another has failed.
struct Abandoned {};

/// What the threads share.
struct Pipeline {
    std::size_t jobs;
    PipelineStage const& in_parallel;
    PipelineStage const& in_order;
    std::atomic<std::size_t> begun = 0;
    std::atomic<std::size_t> finished = 0;
    std::atomic<bool> has_failed = false;
    std::mutex mutex = {};
    std::condition_variable job_finished = {};
};

/// One thread's part. It runs both stages of its jobs, since their data is in its core's cache.
class Worker {
public:
    Worker(Pipeline& pipeline, std::vector<std::size_t> slots, Execution execution)
        : pipeline_(pipeline), free_slots_(std::move(slots)), execution_(std::move(execution)) {}

    void run() {
        for (; pipeline_.finished < pipeline_.jobs; report(pipeline_.jobs, 0)) {
            finish_due_jobs();
            if (!begin_job()) {
                await_turn();
            }
        }
    }

private:
    struct StartedJob {
        std::size_t job;
        std::size_t slot;
    };

    void report(std::size_t job, double share) const {
        if (pipeline_.has_failed) {
            throw Abandoned();
        }
        std::size_t const finished = pipeline_.finished;
        report_progress(execution_,
                        (static_cast<double>(finished) + (job == finished ? share : 0)) /
                            static_cast<double>(pipeline_.jobs));
    }

    [[nodiscard]] bool has_due_job() const {
        return !waiting_.empty() && waiting_.front().job == pipeline_.finished;
    }

    bool begin_job() {
        std::size_t const job = free_slots_.empty() ? pipeline_.jobs : pipeline_.begun++;
        if (job >= pipeline_.jobs) {
            return false;
        }
        std::size_t const slot = free_slots_.back();
        free_slots_.pop_back();
        // All threads depend on the second stages, so one that falls due interrupts this.
        pipeline_.in_parallel(job, slot, [&](double share) {
            finish_due_jobs();
            report(job, share);
        });
        waiting_.push_back({job, slot});
        return true;
    }

    void finish_due_jobs() {
        for (; has_due_job(); waiting_.pop_front()) {
            StartedJob const started = waiting_.front();
            pipeline_.in_order(started.job, started.slot,
                               [&](double share) { report(started.job, share); });
            free_slots_.push_back(started.slot);
            std::scoped_lock const lock(pipeline_.mutex);
            ++pipeline_.finished;
            pipeline_.job_finished.notify_all();
        }
    }

    void await_turn() {
        constexpr std::chrono::milliseconds between_reports(50);
        std::unique_lock lock(pipeline_.mutex);
        pipeline_.job_finished.wait_for(lock, between_reports, [&] {
            return has_due_job() || pipeline_.finished == pipeline_.jobs;
        });
    }

    Pipeline& pipeline_;
    std::vector<std::size_t> free_slots_;  ///< The last one used comes last, as it is in the cache.
    std::deque<StartedJob> waiting_;       ///< Its jobs between their stages.
    Execution execution_;
};

}  // namespace

void run_ordered_pipeline(std::size_t jobs, std::size_t slots, Execution const& execution,
                          PipelineStage const& in_parallel, PipelineStage const& in_order) {
    Pipeline pipeline{jobs, in_parallel, in_order};
    auto const threads = std::min({static_cast<std::size_t>(thread_count(execution)), jobs, slots});
    parallel_for(threads, {static_cast<int>(threads)}, [&](std::size_t index, int thread) {
        std::vector<std::size_t> own_slots;
        for (std::size_t slot = index; slot < slots; slot += threads) {
            own_slots.push_back(slot);
        }
        try {
            Worker(pipeline, own_slots, thread == 0 ? execution : Execution()).run();
        } catch (Abandoned const&) {
            return;
        } catch (...) {
            pipeline.has_failed = true;
            throw;
        }
    });
}

}  // namespace epitome::detail

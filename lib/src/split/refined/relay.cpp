#include "split/refined/relay.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "epitome/core/parallel.hpp"

namespace epitome::detail {
namespace {

/// Ends a job after another has failed.
struct Abandoned {};

/// What the threads share.
struct Relay {
    std::size_t jobs;
    RelayStage const& in_parallel;
    RelayStage const& in_order;
    std::atomic<std::size_t> begun = 0;
    std::atomic<std::size_t> finished = 0;
    std::atomic<bool> has_failed = false;
    std::mutex mutex = {};
    std::condition_variable baton_passed = {};
};

/// One thread's part. It runs both stages of its jobs, since their data is in its core's cache.
class Runner {
public:
    Runner(Relay& relay, std::vector<std::size_t> slots, Execution execution)
        : relay_(relay), free_slots_(std::move(slots)), execution_(std::move(execution)) {}

    void run() {
        for (; relay_.finished < relay_.jobs; report(relay_.jobs, 0)) {
            finish_due_jobs();
            if (!begin_job()) {
                await_turn();
            }
        }
    }

private:
    struct Leg {
        std::size_t job;
        std::size_t slot;
    };

    void report(std::size_t job, double share) const {
        if (relay_.has_failed) {
            throw Abandoned();
        }
        std::size_t const finished = relay_.finished;
        report_progress(execution_,
                        (static_cast<double>(finished) + (job == finished ? share : 0)) /
                            static_cast<double>(relay_.jobs));
    }

    [[nodiscard]] bool has_due_job() const {
        return !waiting_.empty() && waiting_.front().job == relay_.finished;
    }

    bool begin_job() {
        std::size_t const job = free_slots_.empty() ? relay_.jobs : relay_.begun++;
        if (job >= relay_.jobs) {
            return false;
        }
        std::size_t const slot = free_slots_.back();
        free_slots_.pop_back();
        // All threads depend on the second stages, so one that falls due interrupts this.
        relay_.in_parallel(job, slot, [&](double share) {
            finish_due_jobs();
            report(job, share);
        });
        waiting_.push_back({job, slot});
        return true;
    }

    void finish_due_jobs() {
        for (; has_due_job(); waiting_.pop_front()) {
            Leg const leg = waiting_.front();
            relay_.in_order(leg.job, leg.slot, [&](double share) { report(leg.job, share); });
            free_slots_.push_back(leg.slot);
            std::scoped_lock const lock(relay_.mutex);
            ++relay_.finished;
            relay_.baton_passed.notify_all();
        }
    }

    void await_turn() {
        constexpr std::chrono::milliseconds between_reports(50);
        std::unique_lock lock(relay_.mutex);
        relay_.baton_passed.wait_for(
            lock, between_reports, [&] { return has_due_job() || relay_.finished == relay_.jobs; });
    }

    Relay& relay_;
    std::vector<std::size_t> free_slots_;  ///< The last used, and so cached, is on top.
    std::deque<Leg> waiting_;              ///< Its jobs between their stages.
    Execution execution_;
};

}  // namespace

void run_relay(std::size_t jobs, std::size_t slots, Execution const& execution,
               RelayStage const& in_parallel, RelayStage const& in_order) {
    Relay relay{jobs, in_parallel, in_order};
    auto const threads = std::min({static_cast<std::size_t>(thread_count(execution)), jobs, slots});
    parallel_for(threads, {static_cast<int>(threads)}, [&](std::size_t index, int thread) {
        std::vector<std::size_t> own_slots;
        for (std::size_t slot = index; slot < slots; slot += threads) {
            own_slots.push_back(slot);
        }
        try {
            Runner(relay, own_slots, thread == 0 ? execution : Execution()).run();
        } catch (Abandoned const&) {
            return;
        } catch (...) {
            relay.has_failed = true;
            throw;
        }
    });
}

}  // namespace epitome::detail

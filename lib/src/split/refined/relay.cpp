#include "split/refined/relay.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <numeric>
#include <optional>
#include <vector>

#include "epitome/core/detail/parallel.hpp"

namespace epitome::detail {
namespace {

/// Ends a job after another has failed.
struct Abandoned {};

struct Leg {
    std::size_t job = 0;
    std::size_t slot = 0;
    bool is_second = false;
};

class Relay {
public:
    Relay(std::size_t jobs, std::size_t slots) : jobs_(jobs), free_slots_(slots) {
        std::iota(free_slots_.begin(), free_slots_.end(), 0);
    }

    [[nodiscard]] bool is_over() const { return finished_ == jobs_; }
    [[nodiscard]] bool has_failed() const { return failed_; }
    void fail() { failed_ = true; }

    /// The share of all work that is done, given that of one job.
    [[nodiscard]] double share_done(std::size_t job, double share) const {
        std::size_t const finished = finished_;
        return (static_cast<double>(finished) + (job == finished ? share : 0)) /
               static_cast<double>(jobs_);
    }

    /// The next stage to run, or none after a short wait. Second stages go first.
    std::optional<Leg> take() {
        constexpr std::chrono::milliseconds patience(50);
        std::unique_lock lock(mutex_);
        if (auto const ready = waiting_.extract(finished_)) {
            return Leg{ready.key(), ready.mapped(), true};
        }
        if (begun_ < jobs_ && !free_slots_.empty()) {
            Leg const leg = {begun_++, free_slots_.back(), false};
            free_slots_.pop_back();
            return leg;
        }
        if (!is_over()) {
            changed_.wait_for(lock, patience);
        }
        return std::nullopt;
    }

    void complete(Leg const& leg) {
        std::scoped_lock const lock(mutex_);
        if (leg.is_second) {
            ++finished_;
            free_slots_.push_back(leg.slot);
            changed_.notify_all();
        } else {
            waiting_[leg.job] = leg.slot;
        }
    }

private:
    std::size_t jobs_;
    std::size_t begun_ = 0;
    std::atomic<std::size_t> finished_ = 0;
    std::atomic<bool> failed_ = false;
    std::vector<std::size_t> free_slots_;         ///< The last used, and so cached, is on top.
    std::map<std::size_t, std::size_t> waiting_;  ///< The slots of jobs between their stages.
    std::mutex mutex_;
    std::condition_variable changed_;
};

}  // namespace

void run_relay(std::size_t jobs, std::size_t slots, Execution const& execution,
               RelayStage const& in_parallel, RelayStage const& in_order) {
    Relay relay(jobs, slots);
    auto const threads = std::min({static_cast<std::size_t>(thread_count(execution)), jobs, slots});
    auto const work = [&](int thread) {
        std::size_t job = jobs;
        Pulse const pulse = [&](double share) {
            if (relay.has_failed()) {
                throw Abandoned();
            }
            if (thread == 0) {
                report_progress(execution, relay.share_done(job, share));
            }
        };
        for (; !relay.is_over(); pulse(0)) {
            if (auto const leg = relay.take()) {
                job = leg->job;
                (leg->is_second ? in_order : in_parallel)(job, leg->slot, pulse);
                relay.complete(*leg);
            }
        }
    };
    parallel_for(threads, {static_cast<int>(threads)}, [&](std::size_t, int thread) {
        try {
            work(thread);
        } catch (Abandoned const&) {
            return;
        } catch (...) {
            relay.fail();
            throw;
        }
    });
}

}  // namespace epitome::detail

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <limits>
#include <set>
#include <thread>
#include <utility>

#include "backoff.hpp"
#include "executor.hpp"
#include "mail.hpp"
#include "parallel/scheduler.hpp"
#include "parallel/signals.hpp"

namespace epitome::parallel {
namespace {

using ResultsHandler = std::function<void(Results const&)>;

class Coordinator {
public:
    Coordinator(int ranks, TaskFunction function, Backlog backlog)
        : ranks_(ranks),
          workers_present_(ranks - 1),
          unfinished_(backlog.size),
          backlog_(std::move(backlog)),
          executor_(std::move(function), ranks) {}

    void run(ResultsHandler const& on_results) {
        // Alone, it has only signals to poll for.
        Backoff backoff(std::chrono::milliseconds(ranks_ > 1 ? 1 : 20));
        while (unfinished_ > 0 && workers_present_ == ranks_ - 1 && !stop_signalled()) {
            auto const letter = receive();
            if (letter) {
                handle(letter->first, letter->second, on_results);
                backoff.reset();
            }
            if (auto const own =
                    executor_.next_report(letter ? Backoff::Pause{} : backoff.next())) {
                handle(0, *own, on_results);
            }
        }
        // A launcher may kill soon after its signal, so do not wait long for the last results.
        constexpr double patience_seconds = 0.25;
        dismiss_workers();
        pass_on(executor_.last_report().results, on_results);
        collect_last_reports(patience_seconds, on_results);
    }

    /// Dismisses the workers and waits for them.
    ~Coordinator() {
        try {
            dismiss_workers();
            collect_last_reports(std::numeric_limits<double>::infinity(), [](Results const&) {});
            for (Backoff backoff; is_sending();) {
                std::this_thread::sleep_for(backoff.next());
            }
        } catch (...) {
            std::abort();  // MPI itself has failed, so only the launcher can end the other ranks.
        }
    }

private:
    struct Request {
        int rank;
        std::uint64_t wanted;
    };

    std::optional<std::pair<int, Report>> receive() {
        auto letter = workers_present_ > 0 ? receive_report() : std::nullopt;
        workers_present_ -= letter && letter->second.is_last ? 1 : 0;
        return letter;
    }

    /// The tasks that no rank holds.
    [[nodiscard]] std::uint64_t left() const { return backlog_.size + returned_.size(); }

    /// At least one task, so some must be left. The lowest go first, so returned ones do.
    Batch deal(std::uint64_t wanted) {
        Batch batch(std::clamp<std::uint64_t>(left() / 2 / ranks_, 1, wanted));
        for (auto& task : batch) {
            backlog_.size -= returned_.empty() ? 1 : 0;
            task =
                returned_.empty() ? backlog_.next() : returned_.extract(returned_.begin()).value();
        }
        return batch;
    }

    /// Deals before it stores, so that the rank does not wait for the disk.
    void handle(int rank, Report const& report, ResultsHandler const& on_results) {
        returned_.insert(report.returned.begin(), report.returned.end());
        if (report.wanted > 0) {
            requests_.push_back({rank, report.wanted});
        }
        for (; !requests_.empty() && left() > 0; requests_.pop_front()) {
            auto batch = deal(requests_.front().wanted);
            if (requests_.front().rank == 0) {
                executor_.start(std::move(batch));
            } else {
                send_batch(requests_.front().rank, batch);
            }
        }
        pass_on(report.results, on_results);
    }

    void pass_on(Results const& results, ResultsHandler const& on_results) {
        unfinished_ -= results.size();
        if (results.size() > 0) {
            on_results(results);
        }
    }

    void dismiss_workers() {
        if (!std::exchange(has_dismissed_, true)) {
            for (int rank = 1; rank < ranks_; ++rank) {
                send_batch(rank, {});
            }
        }
    }

    void collect_last_reports(double patience_seconds, ResultsHandler const& on_results) {
        Stopwatch const clock;
        for (Backoff backoff; workers_present_ > 0 && clock.seconds() < patience_seconds;) {
            if (auto const letter = receive()) {
                pass_on(letter->second.results, on_results);
            } else {
                std::this_thread::sleep_for(backoff.next());
            }
        }
    }

    int ranks_;
    int workers_present_;
    bool has_dismissed_ = false;
    std::uint64_t unfinished_;
    Backlog backlog_;
    std::set<Task> returned_;
    Executor executor_;
    std::deque<Request> requests_;
};

}  // namespace

void coordinate(MpiTeam const& team, TaskFunction function, Backlog backlog,
                ResultsHandler const& on_results, std::function<void()> const& save) {
    Coordinator coordinator(team.size(), std::move(function), std::move(backlog));
    coordinator.run(on_results);
    save();
}

}  // namespace epitome::parallel

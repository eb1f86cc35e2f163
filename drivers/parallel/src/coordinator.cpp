#include <cstdlib>
#include <deque>
#include <limits>
#include <thread>
#include <utility>

#include "backoff.hpp"
#include "dealer.hpp"
#include "executor.hpp"
#include "mail.hpp"
#include "parallel/scheduler.hpp"
#include "parallel/signals.hpp"

namespace epitome::parallel {

using ResultsHandler = std::function<void(Results const&)>;

class Coordinator::State {
public:
    State(int ranks, TaskFunction function, Backlog backlog)
        : ranks_(ranks),
          workers_present_(ranks - 1),
          unfinished_(backlog.size),
          dealer_(std::move(backlog), ranks),
          executor_(std::move(function), ranks) {}

    void run(ResultsHandler const& on_results) {
        // Alone, it has only signals to poll for.
        Backoff backoff(std::chrono::milliseconds(ranks_ > 1 ? 1 : 20));
        while (unfinished_ > 0 && workers_present_ == ranks_ - 1 && !stop_signalled()) {
            auto const letter = receive();
            if (letter) {
                handle(letter->sender, letter->report, on_results);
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

    void finish() {
        dismiss_workers();
        collect_last_reports(std::numeric_limits<double>::infinity(), [](Results const&) {});
        for (Backoff backoff; post_.is_sending();) {
            std::this_thread::sleep_for(backoff.next());
        }
    }

private:
    struct Request {
        int rank;
        std::uint64_t wanted;
    };

    std::optional<PostOffice::Letter> receive() {
        if (workers_present_ == 0) {
            return std::nullopt;
        }
        auto letter = post_.receive();
        if (letter && letter->report.is_last) {
            --workers_present_;
        }
        return letter;
    }

    /// Deals before it stores, so that the rank does not wait for the disk.
    void handle(int rank, Report const& report, ResultsHandler const& on_results) {
        dealer_.take_back(report.returned);
        if (report.wanted > 0) {
            requests_.push_back({rank, report.wanted});
        }
        for (; !requests_.empty() && dealer_.left() > 0; requests_.pop_front()) {
            auto batch = dealer_.deal(requests_.front().wanted);
            if (requests_.front().rank == 0) {
                executor_.start(std::move(batch));
            } else {
                post_.send(requests_.front().rank, batch);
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
                post_.send(rank, {});
            }
        }
    }

    void collect_last_reports(double patience_seconds, ResultsHandler const& on_results) {
        Stopwatch const clock;
        for (Backoff backoff; workers_present_ > 0 && clock.seconds() < patience_seconds;) {
            if (auto const letter = receive()) {
                pass_on(letter->report.results, on_results);
            } else {
                std::this_thread::sleep_for(backoff.next());
            }
        }
    }

    int ranks_;
    int workers_present_;
    bool has_dismissed_ = false;
    std::uint64_t unfinished_;
    Dealer dealer_;
    Executor executor_;
    PostOffice post_;
    std::deque<Request> requests_;
};

Coordinator::Coordinator(MpiTeam const& team, TaskFunction function, Backlog backlog)
    : state_(std::make_unique<State>(team.size(), std::move(function), std::move(backlog))) {}

Coordinator::~Coordinator() {
    try {
        state_->finish();
    } catch (...) {
        std::abort();  // MPI itself has failed, so only the launcher can end the other ranks.
    }
}

void Coordinator::run(ResultsHandler const& on_results) {
    state_->run(on_results);
}

}  // namespace epitome::parallel

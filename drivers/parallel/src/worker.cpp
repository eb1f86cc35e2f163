#include <thread>
#include <utility>

#include "backoff.hpp"
#include "executor.hpp"
#include "mail.hpp"
#include "parallel/scheduler.hpp"
#include "parallel/signals.hpp"

namespace epitome::parallel {
namespace {

/// Whether it ended by dismissal rather than by a signal.
bool serve(Executor& executor) {
    // While busy, only a dismissal can come. The end of the batch cuts the pause short.
    constexpr std::chrono::milliseconds busy_pause(20);
    Backoff backoff;
    while (!stop_signalled()) {
        if (auto batch = receive_batch()) {
            if (batch->empty()) {
                return true;
            }
            executor.start(std::move(*batch));
        }
        auto const pause = executor.is_waiting() ? backoff.next() : busy_pause;
        if (auto const report = executor.next_report(pause)) {
            send_report(*report);
            backoff.reset();
        }
    }
    return false;
}

void await_dismissal() {
    Backoff backoff;
    for (auto batch = receive_batch(); !batch || !batch->empty(); batch = receive_batch()) {
        std::this_thread::sleep_for(backoff.next());
    }
}

}  // namespace

void work(MpiTeam const& team, TaskFunction function) {
    Executor executor(std::move(function), team.size());
    bool const is_dismissed = serve(executor);
    send_report(executor.last_report());
    if (!is_dismissed) {
        await_dismissal();
    }
}

}  // namespace epitome::parallel

#include "outside/stage_timer.hpp"

#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>

#include <fmt/format.h>

namespace epitome::experiments {
namespace {

/// The exit status tells the rank which stage was overdue.
constexpr int first_timeout_status = 211;
constexpr std::array stage_texts = {" while making the instance", " while starting Python", "",
                                    " while measuring the answer"};

constexpr int no_stage = 0;
constexpr int overdue = -1;
std::atomic<int> status_if_overdue = no_stage;

void end_if_overdue(int /*signal*/) {
    if (int status = status_if_overdue;
        status > 0 && status_if_overdue.compare_exchange_strong(status, overdue)) {
        _exit(status);
    }
}

/// To import a large package from a cluster's disk may take longer than any task.
double seconds_for(Stage stage, double timeout) {
    constexpr double least_for_python = 60;
    return stage == Stage::start_of_python ? std::max(timeout, least_for_python) : timeout;
}

void set_alarm(double seconds) {
    constexpr double longest = 1e8;
    auto const microseconds = static_cast<long>(std::ceil(std::min(seconds, longest) * 1e6));
    // It repeats, in case it first rings before the stage has been noted.
    itimerval const timer{{0, 100'000}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

/// If the handler is just ending the process on another thread, no reply must go out.
void set_status(int status) {
    if (status_if_overdue.exchange(status) == overdue) {
        while (true) {
            pause();
        }
    }
}

}  // namespace

StageTimer::StageTimer(double seconds) : seconds_(seconds) {
    if (seconds > 0) {
        std::signal(SIGALRM, end_if_overdue);
    }
}

void StageTimer::begin(Stage stage) const {
    if (seconds_ > 0) {
        set_alarm(seconds_for(stage, seconds_));
        set_status(first_timeout_status + static_cast<int>(stage));
    }
}

void StageTimer::end() {
    set_status(no_stage);
}

std::optional<std::string> StageTimer::timeout_in(Ending const& ending, double seconds) {
    int const stage = WEXITSTATUS(ending.status) - first_timeout_status;
    if (seconds == 0 || !WIFEXITED(ending.status) || stage < 0 ||
        stage >= std::ssize(stage_texts)) {
        return std::nullopt;
    }
    return fmt::format("timed out{}: the timeout is {} s", stage_texts.at(stage),
                       seconds_for(static_cast<Stage>(stage), seconds));
}

}  // namespace epitome::experiments

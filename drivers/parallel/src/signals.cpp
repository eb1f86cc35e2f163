#include "parallel/signals.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace epitome::parallel {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { signalled = true; };
    for (int const signal : {SIGTERM, SIGINT, SIGUSR1}) {
        action.sa_flags = SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0);
        sigaction(signal, &action, nullptr);
    }
}

bool stop_signalled() {
    return signalled;
}

}  // namespace epitome::parallel

#pragma once

#include <functional>

namespace epitome {

/// How an algorithm may use the machine. No result depends on it.
struct Execution {
    /// 0 means every core that the process may use.
    int threads = 0;

    /// Called now and then during long work, only on the calling thread, with the share done from
    /// 0 to 1. It may throw to cancel: the exception leaves the algorithm unchanged.
    std::function<void(double)> on_progress = {};
};

}  // namespace epitome

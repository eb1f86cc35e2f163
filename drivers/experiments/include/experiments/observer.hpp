#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace epitome::experiments {

/// How far a run is, in tasks of its shard.
struct Progress {
    std::uint64_t tasks = 0;
    std::uint64_t done = 0;
    std::uint64_t failed = 0;
    double elapsed_seconds = 0;   ///< Wall time spent on tasks, over all starts.
    double seconds_per_task = 0;  ///< Wall time, at the recent pace; 0 if unknown.

    [[nodiscard]] bool is_complete() const { return done == tasks; }
    [[nodiscard]] std::uint64_t remaining() const { return tasks - done - failed; }
    [[nodiscard]] std::optional<double> seconds_left() const {
        if (remaining() > 0 && seconds_per_task == 0) {
            return std::nullopt;
        }
        return static_cast<double>(remaining()) * seconds_per_task;
    }
};

/// Enough of a results file for a terminal.
struct Overview {
    struct Line {
        std::string label;
        std::uint64_t trials;
        std::vector<double> means;
    };

    std::vector<std::string> figures;  ///< The last is "seconds".
    /// A line for each setting or, if those are many, for each method setting over all instances.
    std::vector<Line> lines;
    std::vector<std::string> first_failures;
};

using Messenger = std::function<void(std::string const&)>;

/// How a run speaks to its user while it lasts.
struct Observer {
    Messenger say;
    Messenger warn;
    std::function<void(Progress const&)> show;
};

}  // namespace epitome::experiments

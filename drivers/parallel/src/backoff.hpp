#pragma once

#include <algorithm>
#include <chrono>

namespace epitome::parallel {

/// Pauses between polls that grow while nothing comes. MPI's own waits spin, which would take a
/// core from the tasks.
class Backoff {
public:
    using Pause = std::chrono::microseconds;

    explicit Backoff(Pause longest = std::chrono::milliseconds(1)) : longest_(longest) {}

    Pause next() { return pause_ = std::clamp(2 * pause_, shortest, longest_); }
    void reset() { pause_ = {}; }

private:
    static constexpr Pause shortest{20};

    Pause longest_;
    Pause pause_ = {};
};

}  // namespace epitome::parallel

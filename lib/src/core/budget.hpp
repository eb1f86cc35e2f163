#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "core/stopwatch.hpp"
#include "epitome/core/execution.hpp"

namespace epitome::detail {

/// The time left to a search, and its line to the caller, who may cancel at any progress report.
class Budget {
public:
    /// `caller` must outlive the budget.
    Budget(std::optional<double> seconds, Execution const& caller);

    /// Whether to stop now. Any thread may ask; on the calling thread it also reports progress, a
    /// few times a second, and so may throw.
    [[nodiscard]] bool spent();

    void advance_to(double share_done) { share_done_ = share_done; }

    /// For the search's subroutines, whose progress reports only show that it is alive.
    [[nodiscard]] Execution const& execution() const { return execution_; }

private:
    void report(double now);

    std::optional<double> seconds_;
    Execution const& caller_;
    Execution execution_;
    Stopwatch stopwatch_;
    std::thread::id calling_thread_ = std::this_thread::get_id();
    double share_done_ = 0;
    double next_report_ = 0;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace epitome::detail

#include "core/budget.hpp"

#include <algorithm>

namespace epitome::detail {

Budget::Budget(std::optional<double> seconds, Execution const& caller)
    : seconds_(seconds), caller_(caller), execution_{caller.threads} {
    if (caller.on_progress) {
        execution_.on_progress = [this](double) { report(stopwatch_.seconds()); };
    }
}

bool Budget::spent() {
    if (!seconds_ && !caller_.on_progress) {
        return false;
    }
    double const now = stopwatch_.seconds();
    if (caller_.on_progress && std::this_thread::get_id() == calling_thread_) {
        report(now);
    }
    return cancelled_ || (seconds_ && now >= *seconds_);
}

void Budget::report(double now) {
    constexpr double seconds_between_reports = 0.05;
    if (now < next_report_) {
        return;
    }
    next_report_ = now + seconds_between_reports;
    double const share_of_time = seconds_ > 0.0 ? std::min(1.0, now / *seconds_) : 0;
    try {
        caller_.on_progress(std::max(share_done_, share_of_time));
    } catch (...) {
        cancelled_ = true;  // The other threads should not finish their work first.
        throw;
    }
}

}  // namespace epitome::detail

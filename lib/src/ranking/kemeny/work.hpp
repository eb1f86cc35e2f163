#pragma once

#include <algorithm>
#include <limits>

#include "core/budget.hpp"

namespace epitome::detail {

/// An allowance of work for one stage of the solver. Work is counted in steps of an inner loop, of
/// about a nanosecond each, and never read from a clock, so a stage ends at the same point on every
/// machine. Only the budget's time limit, if it has one, ends it sooner.
class Work {
public:
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    /// The stage fills the progress bar from `from` to `to`, if those differ. `budget` must outlive
    /// it.
    Work(Budget& budget, double allowed, double from = 0, double to = 1)
        : budget_(budget), allowed_(allowed), from_(from), to_(to) {}

    template <class Number>
    void add(Number steps) {
        done_ += static_cast<double>(steps);
    }

    /// Keeps all but a share of what is left for later, until the next call.
    void allow_share(double share) { pause_ = done_ + share * (allowed_ - done_); }

    [[nodiscard]] double left() const { return pause_ - done_; }

    /// Whether to stop. It reports progress, and so throws if the caller cancels.
    [[nodiscard]] bool spent() {
        constexpr double steps_between_looks = 1e5;
        if (done_ >= next_look_) {
            next_look_ = done_ + steps_between_looks;
            if (to_ > from_) {
                budget_.advance_to(from_ + (to_ - from_) * std::min(done_ / allowed_, 1.0));
            }
            is_out_of_time_ = budget_.spent();
        }
        return is_out_of_time_ || done_ >= pause_;
    }

private:
    Budget& budget_;
    double allowed_;
    double from_;
    double to_;
    double pause_ = allowed_;
    double done_ = 0;
    double next_look_ = 0;
    bool is_out_of_time_ = false;
};

}  // namespace epitome::detail

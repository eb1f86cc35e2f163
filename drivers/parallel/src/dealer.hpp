#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "messages.hpp"
#include "parallel/scheduler.hpp"

namespace epitome::parallel {

/// The tasks that no rank holds.
class Dealer {
public:
    Dealer(Backlog backlog, int ranks) : backlog_(std::move(backlog)), ranks_(ranks) {}

    [[nodiscard]] std::uint64_t left() const { return backlog_.size + returned_.size(); }

    /// At least one task, so some must be left. The lowest go first, so returned ones do.
    [[nodiscard]] Batch deal(std::uint64_t wanted) {
        Batch batch(std::clamp<std::uint64_t>(left() / (2 * ranks_), 1, wanted));
        for (auto& task : batch) {
            if (returned_.empty()) {
                task = backlog_.next();
                --backlog_.size;
            } else {
                task = returned_.top();
                returned_.pop();
            }
        }
        return batch;
    }

    void take_back(std::vector<Task> const& tasks) {
        for (auto const task : tasks) {
            returned_.push(task);
        }
    }

private:
    Backlog backlog_;
    std::uint64_t ranks_;
    std::priority_queue<Task, std::vector<Task>, std::greater<>> returned_;
};

}  // namespace epitome::parallel

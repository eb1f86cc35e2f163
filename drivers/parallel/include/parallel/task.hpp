/// All that the scheduler knows of the work: numbered tasks, each giving a row of numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace epitome::parallel {

using Task = std::uint64_t;

/// Appends the task's values to `row`, which is empty, or throws. It runs on a thread of its own,
/// which a stopped run may leave behind, so it must own all that it uses.
using TaskFunction =
    std::function<void(Task task, std::vector<double>& row, std::stop_token const& stop)>;

inline constexpr std::size_t max_message_bytes = 500;

struct Failure {
    Task task = 0;
    std::string message;  ///< Of at most `max_message_bytes`.
};

struct Results {
    std::vector<Task> tasks;
    std::vector<double> values;  ///< The rows of `tasks`, one after another.
    std::vector<Failure> failures;

    [[nodiscard]] std::size_t size() const { return tasks.size() + failures.size(); }
};

}  // namespace epitome::parallel

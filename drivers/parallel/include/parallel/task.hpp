/// All that the scheduler knows of the work: numbered tasks, each giving a row of numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace epitome::parallel {

using Task = std::uint64_t;

/// What a task gives.
struct Row {
    std::vector<double> values;
    std::string attachment;  ///< Any further bytes to store with the values.
};

/// Fills `row`, which is empty, or throws. It runs on a thread of its own, which a stopped run may
/// leave behind, so it must own all that it uses.
using TaskFunction = std::function<void(Task task, Row& row, std::stop_token const& stop)>;

inline constexpr std::size_t max_message_bytes = 500;

struct Failure {
    Task task = 0;
    std::string message;  ///< Of at most `max_message_bytes`.
};

struct Attachment {
    Task task = 0;
    std::string bytes;
};

struct Results {
    std::vector<Task> tasks;
    std::vector<double> values;  ///< The rows of `tasks`, one after another.
    std::vector<Failure> failures;
    std::vector<Attachment> attachments = {};  ///< Of the `tasks` that have one, in their order.

    [[nodiscard]] std::size_t size() const { return tasks.size() + failures.size(); }
};

}  // namespace epitome::parallel

/// What a rank and the coordinator tell each other, over Boost.MPI. No function that receives
/// waits.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "parallel/task.hpp"

namespace epitome::parallel {

struct Report {
    Results results;
    std::vector<Task> returned;  ///< Lent to the rank, but not begun.
    std::uint64_t wanted = 0;    ///< How many tasks it asks for; 0 while it is still busy.
    bool is_last = false;        ///< It was dismissed, or has a stop signal.
};

/// Tasks to do. None means that the rank is dismissed.
using Batch = std::vector<Task>;

void send_report(Report const& report);
[[nodiscard]] std::optional<Batch> receive_batch();

/// The coordinator never waits for a worker to take a message.
void send_batch(int rank, Batch const& batch);
/// With the rank that sent it.
[[nodiscard]] std::optional<std::pair<int, Report>> receive_report();
/// Whether any batch is still on its way out.
[[nodiscard]] bool is_sending();

}  // namespace epitome::parallel

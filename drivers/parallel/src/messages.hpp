/// What a rank and the coordinator tell each other.
#pragma once

#include <cstdint>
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

}  // namespace epitome::parallel

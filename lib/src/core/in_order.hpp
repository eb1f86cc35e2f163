/// Parallel work on chunks that are the same for any number of threads.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>

#include "core/parallel.hpp"

namespace epitome::detail {

/// Calls `body(first, last, thread)` in parallel for the chunks of `size` that make up [0, count).
template <class Body>
void for_each_chunk(std::size_t count, std::size_t size, Execution const& execution,
                    Body const& body) {
    parallel_for((count + size - 1) / size, execution, [&](std::size_t chunk, int thread) {
        body(chunk * size, std::min(count, (chunk + 1) * size), thread);
    });
}

/// Calls `prepare(index, thread)` as `parallel_for` does. After each, the same thread calls
/// `finish(thread)`, and those calls come one at a time, in the order of the indices.
template <class Prepare, class Finish>
void parallel_in_order(std::size_t count, Execution const& execution, Prepare const& prepare,
                       Finish const& finish) {
    std::mutex mutex;
    std::condition_variable has_moved;
    std::size_t turn = 0;
    bool has_failed = false;
    parallel_for(count, execution, [&](std::size_t index, int thread) {
        try {
            prepare(index, thread);
            std::unique_lock lock(mutex);
            has_moved.wait(lock, [&] { return turn == index || has_failed; });
            if (!has_failed) {
                finish(thread);
                ++turn;
            }
        } catch (...) {
            std::scoped_lock const lock(mutex);
            has_failed = true;
            has_moved.notify_all();
            throw;
        }
        has_moved.notify_all();
    });
}

}  // namespace epitome::detail

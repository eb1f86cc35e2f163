/// Parallel work on chunks that are the same for any number of threads.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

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

/// Calls `prepare(index, state)` in parallel, and `finish(state)` one at a time in the order of the
/// indices. States are copies of `blank`, and each serves one index after another. A thread may run
/// some indices ahead of one that is held up, as far as `most_states` allow.
template <class State, class Prepare, class Finish>
void parallel_in_order(std::size_t count, Execution const& execution, State const& blank,
                       Prepare const& prepare, Finish const& finish, std::size_t most_states = -1) {
    constexpr std::size_t lead_of_a_thread = 8;
    std::vector<std::unique_ptr<State>> ready(
        std::min(most_states, lead_of_a_thread * thread_count(execution)));
    std::vector<std::unique_ptr<State>> idle;
    std::mutex mutex;
    std::condition_variable has_moved;
    std::size_t turn = 0;
    bool has_failed = false;
    auto const work = [&](std::size_t index) {
        std::unique_lock lock(mutex);
        has_moved.wait(lock, [&] { return index < turn + ready.size() || has_failed; });
        if (idle.empty()) {
            idle.push_back(std::make_unique<State>(blank));
        }
        auto state = std::move(idle.back());
        idle.pop_back();
        lock.unlock();
        prepare(index, *state);
        lock.lock();
        ready[index % ready.size()] = std::move(state);
        // Whoever takes the state of the present turn is the only one to finish until it moves on.
        while (!has_failed && ready[turn % ready.size()]) {
            auto next = std::move(ready[turn % ready.size()]);
            lock.unlock();
            finish(*next);
            lock.lock();
            idle.push_back(std::move(next));
            ++turn;
            has_moved.notify_all();
        }
    };
    parallel_for(count, execution, [&](std::size_t index, int) {
        try {
            work(index);
        } catch (...) {
            std::scoped_lock const lock(mutex);
            has_failed = true;
            has_moved.notify_all();
            throw;
        }
    });
}

}  // namespace epitome::detail

#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

#include <omp.h>
#include <pthread.h>

#include "epitome/core/error.hpp"

namespace epitome {
namespace {

/// A forked child, as of Python's multiprocessing, would wait for ever on the parent's threads.
void release_threads_before_each_fork() {
    [[maybe_unused]] static int const registered =
        pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

}  // namespace

int thread_count(Execution const& execution) {
    constexpr int max_threads = 1024;
    if (execution.threads < 0 || execution.threads > max_threads) {
        throw InputError("threads must be from 1 to 1024, or 0 for all cores");
    }
    return execution.threads > 0 ? execution.threads : omp_get_num_procs();
}

Execution stage_of(Execution const& whole, double from, double to) {
    if (!whole.on_progress) {
        return whole;
    }
    return {whole.threads,
            [&whole, from, to](double share) { whole.on_progress(from + share * (to - from)); }};
}

void parallel_for(std::size_t count, Execution const& execution,
                  std::function<void(std::size_t, int)> const& body) {
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    std::size_t failed_index = count;
    auto const work = [&](int thread) {
        for (auto index = next++; index < count; index = next++) {
            try {
                body(index, thread);
                if (thread == 0) {
                    report_progress(execution,
                                    static_cast<double>(index + 1) / static_cast<double>(count));
                }
            } catch (...) {
                next = count;
#pragma omp critical(epitome_failure)
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
            }
        }
    };
    int const threads =
        count > 1 ? static_cast<int>(std::min<std::size_t>(thread_count(execution), count)) : 1;
    if (threads == 1) {
        work(0);
    } else {
        release_threads_before_each_fork();
#pragma omp parallel num_threads(threads)
        work(omp_get_thread_num());
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace epitome

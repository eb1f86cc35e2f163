/// Clocks for the benchmark programs.
#pragma once

#include <algorithm>
#include <ctime>
#include <limits>

#include "core/stopwatch.hpp"

namespace epitome::bench {

struct Seconds {
    double cpu = std::numeric_limits<double>::infinity();  ///< Of all threads; ignores other load.
    double wall = std::numeric_limits<double>::infinity();
};

/// The least times of `repeats` calls of `work`.
template <class Work>
Seconds best_of(int repeats, Work&& work) {
    Seconds best;
    for (int i = 0; i < repeats; ++i) {
        Stopwatch const wall;
        auto const start = std::clock();
        work();
        best.cpu = std::min(best.cpu, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        best.wall = std::min(best.wall, wall.seconds());
    }
    return best;
}

/// Stops the compiler from removing the work that made `value`.
template <class T>
void keep(T const& value) {
    asm volatile("" : : "g"(&value) : "memory");
}

}  // namespace epitome::bench

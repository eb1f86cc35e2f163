#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace epitome {

struct EvolutionaryOptions {
    std::string variant = "default";  ///< Or "paper".
    int omega = 3;                    ///< Ω: the weighted means made of each pair, 1 to 3.
    std::uint64_t seed = 0;

    std::optional<int> iterations = {};        ///< Stop after so many. Each variant has a default.
    std::optional<double> sod_threshold = {};  ///< Stop at an SOD this low.
    std::optional<double> min_gain = {};       ///< Stop when an iteration gains less.
    std::optional<double> time_limit = {};     ///< Seconds. The result then depends on the machine.

    /// Called at the start and after each iteration, with the least SOD so far.
    std::function<void(double)> on_iteration = {};
};

}  // namespace epitome

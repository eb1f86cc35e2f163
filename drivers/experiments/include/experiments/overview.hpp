#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace epitome::experiments {

/// Enough of a results file for a terminal.
struct Overview {
    struct Line {
        std::string label;
        std::uint64_t trials;
        std::vector<double> means;
    };

    std::vector<std::string> figures;  ///< The last is "seconds".
    /// A line for each setting or, if those are many, for each method setting over all instances.
    std::vector<Line> lines;
    std::vector<std::string> first_failures;
};

}  // namespace epitome::experiments

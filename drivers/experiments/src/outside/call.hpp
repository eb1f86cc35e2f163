/// One call of a user's Python function or command.
#pragma once

#include <string>
#include <vector>

#include "experiments/arguments.hpp"

namespace epitome::experiments {

struct Call {
    std::vector<NamedArgument> positional = {};
    std::vector<NamedArgument> keywords = {};
    std::int64_t seed = 0;  ///< For Python's global generators. It is among the arguments too.
};

struct Reply {
    std::vector<Numbers> arrays;  ///< Only a generator returns more than one.
    double seconds = 0;
    double peak_mb = 0;
};

}  // namespace epitome::experiments

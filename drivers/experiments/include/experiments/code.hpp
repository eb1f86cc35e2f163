/// The users' own code that a config names: Python functions and commands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/node.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

struct Code {
    enum class Role { method, measure, generator };

    Role role;
    std::string name;  ///< As it stands in the results.
    Location location;
    std::string file = {};  ///< Of a Python function, relative to the config.
    std::string function = {};
    std::vector<std::string> command = {};  ///< Empty for a Python function.

    /// Such as "method greedy".
    [[nodiscard]] std::string title() const;
};

/// The key that stands for the option X of users' code is this prefix and X, so that it differs
/// from every key of a workload.
inline constexpr std::string_view option_prefix = "options.";

/// Takes the code out of a config, and leaves only keys with values: each `options` map becomes
/// keys of its entry, and `measures` keeps only the workload's own. Throws InputError.
[[nodiscard]] std::vector<Code> take_code(config::Node& root, Workload const& workload);

/// Null if there is none.
[[nodiscard]] Code const* find_code(std::span<Code const> all, Code::Role role,
                                    std::string_view name);

}  // namespace epitome::experiments

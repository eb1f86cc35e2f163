/// The users' own code that a config names: Python functions and commands.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/node.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

struct Code {
    enum class Role { method, measure, generator, matcher, distance };

    Role role;
    std::string name;  ///< As it stands in the results.
    Location location;
    std::string file = {};  ///< Of a Python function, relative to the config.
    std::string function = {};
    std::vector<std::string> command = {};  ///< Empty for a Python function.

    /// Such as "method greedy".
    [[nodiscard]] std::string title() const;
    /// Whether one of the command's words has "{key}".
    [[nodiscard]] bool has_placeholder(std::string const& key) const;
    /// The title under which a run stores the checksum of what that code imports.
    [[nodiscard]] static std::string imports_of(std::string const& title) {
        return "code imported by the " + title;
    }
};

/// The key that stands for the option X of users' code is this prefix and X, so that it differs
/// from every key of a workload.
inline constexpr std::string_view option_prefix = "options.";

/// The method that stands for several: one for each name under its key `matchers`.
inline constexpr std::string_view each_input = "each-input";

/// The items of the list under a key, or its only value, or nothing.
[[nodiscard]] std::span<config::Node> items_under(config::Node& root, std::string_view key);

/// The name that an item such as rrwm, mine.py:f or {name: g, python: mine.py:f} has in the
/// results.
[[nodiscard]] std::string name_of_function(config::Node const& item);

/// Takes the code out of a config, and leaves only keys with values: each `options` map becomes
/// keys of its entry, and `measures` keeps only the workload's own. Throws InputError.
[[nodiscard]] std::vector<Code> take_code(config::Node& root, Workload const& workload);

}  // namespace epitome::experiments

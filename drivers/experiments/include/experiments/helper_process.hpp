/// The program starts copies of itself for work that may crash or never end: to run tasks under a
/// timeout, and to try a results file. The first argument tells a copy its role.
#pragma once

#include <span>

namespace epitome::experiments {

inline constexpr char const* own_program = "/proc/self/exe";
inline constexpr char const* run_tasks_role = "--internal-run-tasks";
inline constexpr char const* read_header_role = "--internal-read-header";
inline constexpr char const* read_trials_role = "--internal-read-trials";

/// Call it first in `main`. If this process is such a copy, it does its work and returns true.
[[nodiscard]] bool serve_as_helper(std::span<char* const> arguments);

/// Says that the program has methods of its user's, which may crash. From now on all tasks run in
/// a copy of it, as they do under a timeout.
void isolate_all_tasks();

}  // namespace epitome::experiments

/// What mpirun or srun has told this process, which takes no MPI to find out.
#pragma once

#include <cstdint>
#include <span>

namespace epitome::parallel {

/// A launcher's variables reach all that its tasks start: a shell's commands, and even later batch
/// jobs. The defaults here are those of a process that has only inherited them, or has none.
struct Launch {
    static constexpr std::int64_t unknown = 0;

    std::int64_t copies = 1;  ///< The tasks that the launcher started, or `unknown`.
    std::int64_t rank = 0;
    /// Whether the launcher has prepared MPI for this process.
    bool offers_mpi = false;
    /// Whether the task is a script that has called this command and waits for it. A wrapper such
    /// as `time` is no script.
    bool is_in_script = false;
    /// Whether the launcher is known to have been given other words, as for a script that ends by
    /// `exec`.
    bool was_given_other_words = false;
};

/// `words` are the arguments of `main`.
[[nodiscard]] Launch find_launch(std::span<char* const> words);

/// A launcher lets each task start MPI once. Returns false if a process of this task has asked
/// before.
[[nodiscard]] bool reserve_mpi(Launch const& launch);

}  // namespace epitome::parallel

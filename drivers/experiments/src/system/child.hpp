/// A child process that does not outlive its owner, and neither does anything that it starts.
///
/// The child joins the process group of a guard: a shell that only waits for a pipe from the owner
/// to close, and then kills the group. The kernel closes that pipe however the owner ends, so this
/// also holds after `kill -9`.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "system/system.hpp"

namespace epitome::experiments {

/// The descriptor at which a child finds `Launch::channel`.
inline constexpr int channel_descriptor = 3;

struct Launch {
    std::vector<std::string> command;
    std::string program = {};    ///< By default the command's first word, as found on the PATH.
    io::Path folder = {};        ///< To work in; by default the owner's.
    int threads = 0;             ///< If above 0, the default of OMP_NUM_THREADS.
    int output = STDERR_FILENO;  ///< Takes both of its outputs. Its input is empty.
    int channel = -1;
    io::Path scratch = {};  ///< A folder for the guard to remove if the owner is killed.
};

struct Ending {
    int status = 0;  ///< As `wait` gives it.
    double peak_mb = 0;

    [[nodiscard]] bool is_success() const { return status == 0; }
    /// Such as "ended with status 3" or "was killed by signal 11 (Segmentation fault)".
    [[nodiscard]] std::string text() const;
};

class Child {
public:
    /// The variables of MPI's launchers are left out of its environment, or a child that uses MPI
    /// would take itself for this rank. Throws EnvironmentError if it cannot be started.
    explicit Child(Launch const& launch);
    Child(Child const&) = delete;
    Child& operator=(Child const&) = delete;

    /// Kills it and all that it has started.
    ~Child();

    [[nodiscard]] pid_t id() const { return id_; }

    /// Does not wait.
    [[nodiscard]] bool has_ended();

    /// Reports progress meanwhile, so it throws if the run is stopped.
    Ending wait(Execution const& execution);

private:
    void kill_all();

    std::optional<Descriptor> pipe_to_guard_;
    pid_t guard_ = 0;
    pid_t id_ = 0;
    std::optional<Ending> ending_;
};

}  // namespace epitome::experiments

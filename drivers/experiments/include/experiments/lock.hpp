/// One writer for each results file.
///
/// RESULTS.lock carries a kernel lock, which ends with its process. But cluster file systems may
/// have no such locks, or only within a node. So the file also names its holder, who counts up in
/// it twice a second. Unless the kernel lock settles the matter, a holder whose count stands still
/// for three seconds is taken for dead. No clocks are compared.
#pragma once

#include <memory>

#include "io/files.hpp"

namespace epitome::experiments {

class Lock {
public:
    /// Throws InputError if another run holds it, or if it cannot be written.
    explicit Lock(io::Path const& results);
    Lock(Lock const&) = delete;
    Lock& operator=(Lock const&) = delete;
    ~Lock();

    /// Throws EnvironmentError if another run has taken this one for dead. Call it before
    /// replacing a file.
    void verify() const;

    /// Does not disturb the holder, or a run that is just starting.
    [[nodiscard]] static bool is_held(io::Path const& results);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace epitome::experiments

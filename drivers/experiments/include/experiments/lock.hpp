/// One writer for each results file.
///
/// RESULTS.lock carries a kernel lock, which ends with its process. But a cluster's file system may
/// have such locks only within a node, or may keep the lock of a node that has died. So the file
/// also names its holder, who writes a rising count into it twice a second. A holder on another
/// node is taken for dead once that count has stood still for three seconds. No clocks are
/// compared.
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

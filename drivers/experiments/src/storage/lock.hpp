/// One writer for each results file.
///
/// RESULTS.lock carries a kernel lock, which ends with its process. But a cluster's file system may
/// have such locks only within a node, or may keep the lock of a node that has died. So the file
/// also names its holder, who writes a rising count into it twice a second. A holder on another
/// node is taken for dead once that count has stood still for three seconds. No clocks are
/// compared.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "io/files.hpp"
#include "system/system.hpp"

namespace epitome::experiments {

class Lock {
public:
    /// Throws InputError if another run holds it, or if it cannot be written.
    explicit Lock(io::Path const& results);
    ~Lock();

    /// Throws EnvironmentError if another run has taken this one for dead. Call it before
    /// replacing a file.
    void verify() const;

    /// Does not disturb the holder, or a run that is just starting.
    [[nodiscard]] static bool is_held(io::Path const& results);

private:
    void acquire(io::Path const& results);
    [[nodiscard]] bool is_ours() const;
    bool beat();

    io::Path path_;
    std::string holder_;
    std::optional<Descriptor> file_;
    std::uint64_t count_ = 0;
    std::jthread heartbeat_;
};

}  // namespace epitome::experiments

/// Lets processes that read and rewrite one file take turns.
#pragma once

#include "io/files.hpp"

namespace epitome::io {

/// Waits until no other process has the turn for this file. The lock is on a hidden file beside it,
/// which is removed at the end of the turn. An empty path needs no turn.
class Turn {
public:
    /// If the file system has no locks, it throws EnvironmentError or, unless `is_needed`, goes on.
    Turn(Path const& file, bool is_needed);
    Turn(Turn const&) = delete;
    Turn& operator=(Turn const&) = delete;
    ~Turn();

private:
    Path lock_;
    int descriptor_ = -1;
};

}  // namespace epitome::io

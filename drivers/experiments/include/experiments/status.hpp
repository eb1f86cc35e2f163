#pragma once

#include "experiments/observer.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

struct Status {
    Progress progress;  ///< Of 0 tasks while a first start still reads its data.
    bool is_running = false;
    bool has_results_file = false;  ///< One that holds all of `progress`.
};

/// How far the run onto `results` is. It writes nothing, so it is safe during the run.
/// Throws InputError if there is no such run.
[[nodiscard]] Status status_of(io::Path const& results, Messenger const& warn);

}  // namespace epitome::experiments

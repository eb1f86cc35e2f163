#pragma once

#include <span>
#include <vector>

#include "experiments/observer.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

struct Status {
    Progress progress;  ///< Of 0 tasks while a first start still reads its data.
    bool is_running = false;
    bool has_results_file = false;  ///< One that holds all of `progress`.
};

/// How far the runs onto `results` are together, taking them to run side by side, as shards do. It
/// writes nothing, so it is safe during the runs. Throws InputError if one does not exist.
[[nodiscard]] Status status_of(std::span<io::Path const> results, Messenger const& warn);

/// The results files and journals that `status_of` reads.
[[nodiscard]] std::vector<io::Path> files_of_runs(std::span<io::Path const> results);

}  // namespace epitome::experiments

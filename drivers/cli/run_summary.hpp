/// How run, status and merge show the state of an experiment.
#pragma once

#include <string>

#include "console.hpp"
#include "experiments/observer.hpp"

namespace epitome::cli {

/// Such as "3.2 s", "12 min" or "5.1 h".
[[nodiscard]] std::string duration_text(double seconds);

[[nodiscard]] Json progress_json(experiments::Progress const& progress);

/// The table of means, the first failures, and where the results are.
void say_results(experiments::Overview const& overview, experiments::Progress const& progress,
                 io::Path const& results);

}  // namespace epitome::cli

/// Loads a plan's data and checks each pair of settings, before any task.
#pragma once

#include "experiments/fitness.hpp"
#include "plan/data_sets.hpp"

namespace epitome::experiments {

struct Inspection {
    Fitness fitness;
    double task_bytes = 0;  ///< An estimate of the memory that the largest task needs.
};

/// Throws one InputError that lists every file that cannot be read and, unless the plan skips them,
/// every instance that a method cannot take.
[[nodiscard]] Inspection inspect(Plan const& plan, DataSets& data, Execution const& execution,
                                 Messenger const& warn);

}  // namespace epitome::experiments

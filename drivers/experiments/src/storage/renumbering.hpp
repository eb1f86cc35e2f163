#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "storage/ledger.hpp"
#include "storage/saved_run.hpp"

namespace epitome::experiments {

/// What may be done to stored trials that do not fit a plan as they are.
struct Repairs {
    /// Gives a task's figures from its stored answer. Empty where the data is not at hand.
    std::function<std::vector<double>(Task, std::string_view kept)> measure = {};
    bool drops_outdated = false;  ///< Trials whose code has changed are to run again.
};

/// What `Repairs::measure` throws. The stored results are not at fault.
struct MeasureFailed : InputError {
    using InputError::InputError;
};

/// A stored trial has no place in a plan, and so would be lost.
struct Misfit : InputError {
    using InputError::InputError;
};

/// Carries stored results over to another plan of the same experiment, by their own parameters.
/// `take` gets those that `known` lacks, under the plan's numbers. A failure that has no place in
/// the plan is dropped, and for such a trial it throws Misfit. Returns the run's seconds so far.
double carry_over(SavedRun const& run, Plan const& plan, Manifest const& manifest,
                  Repairs const& repairs, Ledger const& known, Messenger const& warn,
                  ResultsVisitor const& take);

}  // namespace epitome::experiments

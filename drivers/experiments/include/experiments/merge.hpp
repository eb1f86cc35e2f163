#pragma once

#include <span>

#include "experiments/observer.hpp"
#include "experiments/overview.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

struct MergeReport {
    Progress progress;
    Overview overview;
};

/// Joins the trials of one experiment's shards into the file that one run would give, under the
/// widest of their configs. Trials that `output` already holds stay.
///
/// Throws InputError if the inputs are of different experiments or, unless `allow_partial`, if any
/// task is in none of them.
[[nodiscard]] MergeReport merge_results(std::span<io::Path const> inputs, io::Path const& output,
                                        bool allow_partial, Messenger const& warn);

}  // namespace epitome::experiments

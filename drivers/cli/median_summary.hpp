/// What `epitome median` says of its result, to people and as JSON.
#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/median_job.hpp"
#include "io/median_input.hpp"

namespace epitome::cli {

struct MedianSummary {
    MedianReport const& report;
    MedianOptions const& options;
    std::vector<std::string> warnings;
    double read_seconds;
    io::ReadingNotes const& notes;
};

/// A table of the inputs and the median, then the figures, on standard error.
void say_summary(MedianSummary const& summary);

[[nodiscard]] Json summary_as_json(MedianSummary const& summary);

}  // namespace epitome::cli

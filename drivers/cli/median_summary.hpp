/// What `epitome median` says of its result, to people and as JSON.
#pragma once

#include <map>
#include <string>

#include "console.hpp"
#include "epitome/jobs/median_job.hpp"

namespace epitome::cli {

struct MedianSummary {
    MedianReport const& report;
    MedianOptions const& options;
    std::vector<std::string> warnings;
    double read_seconds;
    std::map<std::string, std::string> const& labels;  ///< What some sources stand for.
};

/// A table of the inputs and the median, then the figures, on standard error.
void say_summary(MedianSummary const& summary);

[[nodiscard]] Json summary_as_json(MedianSummary const& summary);

}  // namespace epitome::cli

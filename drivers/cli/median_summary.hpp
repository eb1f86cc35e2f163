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

/// Says the warnings at once, as they may explain an error to come, and adds them to those `said`.
void pass_on(std::span<Message const> warnings, std::vector<Message>& said);

/// With the cells or the keys for a score against a reference, if there is one.
[[nodiscard]] std::vector<std::string> with_accuracy(std::vector<std::string> row,
                                                     std::optional<Accuracy> const& accuracy);
void add_accuracy(Json& json, std::optional<Accuracy> const& accuracy);

/// A table of the inputs and the median, then the figures, on standard error.
void say_summary(MedianSummary const& summary);

[[nodiscard]] Json summary_as_json(MedianSummary const& summary);

}  // namespace epitome::cli

/// What `epitome score` found, as a page of text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "epitome/jobs/score_job.hpp"
#include "table_input.hpp"

namespace epitome::cli {

[[nodiscard]] std::string report_text(ScoreReport const& report,
                                      std::vector<std::string> const& part_names);

[[nodiscard]] Json report_json(ScoreReport const& report,
                               std::vector<std::string> const& part_names, double read_seconds);

}  // namespace epitome::cli

/// What `epitome score` found, as a page of text and as JSON.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "epitome/split/detail/balance.hpp"
#include "epitome/split/score.hpp"
#include "table_input.hpp"

namespace epitome::cli {

struct Findings {
    std::vector<std::string> part_names;
    Score score;
    std::vector<detail::FeatureBalance> balance;
    /// The same for one random split with these sizes.
    std::vector<detail::FeatureBalance> random_balance;
    std::size_t crossing_copies = 0;
    std::optional<std::size_t> crossing_groups;
    std::optional<double> stratum_error;
    double seconds = 0;
};

[[nodiscard]] std::string report_text(TableInput const& table, Findings const& findings);
[[nodiscard]] Json report_json(TableInput const& table, Findings const& findings);

}  // namespace epitome::cli

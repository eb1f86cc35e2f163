/// A score in words, and as a trial's table of baseline characteristics ("Table 1"). The command,
/// Python and the page all show this text, so their figures cannot differ.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "epitome/jobs/score_job.hpp"

namespace epitome {

/// A standardised difference up to this is commonly taken as negligible (Austin, 2009).
inline constexpr double negligible_difference = 0.1;

/// Such as "age", "site = north" or "weight is missing".
[[nodiscard]] std::string name_of_feature(EncodedTable const& table, std::size_t feature);

/// A few plain sentences, the main finding first.
[[nodiscard]] std::vector<std::string> verdict_on(ScoreReport const& report);

struct BaselineTable {
    using Cells = std::vector<std::string>;

    /// A name, the whole, each part, the standardised difference and, if known, that of chance.
    Cells header = {};
    std::vector<Cells> counts = {};    ///< Of rows, and of groups if there are any.
    std::vector<Cells> features = {};  ///< One for each entry of `ScoreReport::balance`.
    Cells notes = {};                  ///< Sentences that say how to read the cells.
};

/// Shows as many of the first parts as have names. The differences are among all parts.
[[nodiscard]] BaselineTable baseline_table(ScoreReport const& report,
                                           std::span<std::string const> part_names);

}  // namespace epitome

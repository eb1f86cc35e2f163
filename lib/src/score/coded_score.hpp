#pragma once

#include <optional>
#include <span>

#include "epitome/split/columns.hpp"
#include "epitome/split/score.hpp"

namespace epitome::detail {

/// `score` of points in which `levels` stand for their indicators, which need not be written out.
/// Every level up to a column's last must have rows. It gives nothing where the indicators are
/// needed after all: for any measure but `mean_gap` and an estimated `energy_ratio`.
[[nodiscard]] std::optional<Score> coded_score(Points points, std::span<LevelColumn const> levels,
                                               LabelsView labels, ScoreOptions const& options);

}  // namespace epitome::detail

/// The figures of a split trial: the measures of `score`, those that only experiments have, and
/// the errors of models that are trained on the split.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "workloads/split_data.hpp"

namespace epitome::experiments {

/// The keys that choose and tune the measures.
[[nodiscard]] Keys split_figure_keys();

[[nodiscard]] std::vector<std::string> split_figure_names(Settings const& run);

/// Throws InputError unless such a table, in parts of these sizes, can be measured.
void check_split_figures(Settings const& method, RowFacts const& facts,
                         std::span<std::size_t const> sizes);

using SplitFigures = std::map<std::string, double>;

/// The figures that `method` asks for but `size_error`, and perhaps more. All splits of a table are
/// estimated from the same samples, which `seed` picks. Nothing if they need the indicators that
/// the table has as codes.
[[nodiscard]] std::optional<SplitFigures> split_figures(SplitTable& table, Settings const& method,
                                                        LabelsView labels, std::uint64_t seed,
                                                        Execution const& execution);

}  // namespace epitome::experiments

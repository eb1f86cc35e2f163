/// A set of correspondence files as the bytes that travel between ranks.
#pragma once

#include <string_view>

#include "workloads/consensus_method.hpp"
#include "workloads/median_instances.hpp"

namespace epitome::experiments {

/// Reads the files that `instance` names. The checksum covers no path, so the files may move.
[[nodiscard]] DataSet load_median_data(Settings const& instance);

/// Reads only the first few bytes.
/// Whether the first of the files holds rankings. Nothing if it cannot be read.
[[nodiscard]] std::optional<bool> starts_with_rankings(Settings const& instance);

[[nodiscard]] MedianShape shape_of_median_data(std::string_view bytes);

/// The number of rows, whatever their weights.
[[nodiscard]] std::int64_t inputs_in_median_data(std::string_view bytes);

[[nodiscard]] NumberedProblem unpack_median_data(std::string_view bytes);

/// Empty if there are no bytes.
[[nodiscard]] WholeInputs whole_inputs_in_median_data(std::string_view bytes);

}  // namespace epitome::experiments

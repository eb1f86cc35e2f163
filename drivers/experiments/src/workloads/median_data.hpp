/// A set of correspondence files as the bytes that travel between ranks.
#pragma once

#include <string_view>

#include "workloads/median_instances.hpp"

namespace epitome::experiments {

/// Reads the files that `instance` names. The bytes hold no path, so moving the files keeps them.
[[nodiscard]] DataSet load_median_data(Settings const& instance);

/// Reads only the first few bytes.
[[nodiscard]] MedianShape shape_of_median_data(std::string_view bytes);

/// The number of rows, whatever their weights.
[[nodiscard]] std::int64_t inputs_in_median_data(std::string_view bytes);

[[nodiscard]] NumberedProblem unpack_median_data(std::string_view bytes);

}  // namespace epitome::experiments

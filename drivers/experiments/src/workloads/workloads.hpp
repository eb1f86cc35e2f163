#pragma once

#include <memory>
#include <string>
#include <vector>

#include "experiments/workload.hpp"

namespace epitome::experiments {

[[nodiscard]] std::vector<std::string> workload_names();
[[nodiscard]] std::unique_ptr<Workload> make_workload(std::string_view name);

}  // namespace epitome::experiments

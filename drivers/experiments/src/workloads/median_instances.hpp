/// Where the median workload's problems come from: generators, and files that rank 0 has read.
#pragma once

#include <string_view>

#include "workloads/median_data.hpp"

namespace epitome::experiments {

/// The keys of scope data and instance.
[[nodiscard]] Keys median_instance_keys();

/// Throws InputError if the keys of `instance` do not fit each other. For all the matchers of a
/// generator, the inputs are at most so many.
[[nodiscard]] MedianShape shape_of_instances(Settings const& instance, std::string_view data);

/// A generator's true correspondence becomes the problem's reference. The matchers give the inputs
/// if some are named, or if the graphs came without inputs.
[[nodiscard]] MedianData make_median_data(Source const& source);

}  // namespace epitome::experiments

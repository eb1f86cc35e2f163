/// Where the median workload's problems come from: generators, and files that rank 0 has read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "epitome/jobs/numbered_problem.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

/// What is known of an instance setting before any instance is made.
struct MedianShape {
    std::size_t sources = 0;
    std::size_t targets = 0;
    bool holds_rankings = false;
    bool has_attributes = false;
    bool has_graphs = false;
    bool has_ties_or_gaps = false;  ///< Whether the problem has `rankings`.
};

/// The keys of scope data and instance.
[[nodiscard]] std::vector<Key> median_instance_keys();

/// Throws InputError if the keys of `instance` do not fit each other.
[[nodiscard]] MedianShape shape_of_instances(Settings const& instance, std::string_view data);

/// A generator's true correspondence becomes the problem's reference.
[[nodiscard]] NumberedProblem make_median_problem(Settings const& instance, std::uint64_t seed,
                                                  std::string_view data);

/// From a user's generator: the inputs as rows of images, and perhaps the true correspondence. Two
/// graphs may follow. Without inputs, such a problem has no origins.
[[nodiscard]] NumberedProblem median_problem_from(std::span<Numbers const> arrays);

}  // namespace epitome::experiments

/// Random tables for experiments. The same arguments give the same table.
#pragma once

#include <cstddef>
#include <cstdint>

#include "epitome/core/matrix.hpp"

namespace epitome {

/// Independent standard normal values.
[[nodiscard]] Matrix<float> gaussian_points(std::size_t rows, std::size_t columns,
                                            std::uint64_t seed);

/// Independent values, uniform between 0 and 1.
[[nodiscard]] Matrix<float> uniform_points(std::size_t rows, std::size_t columns,
                                           std::uint64_t seed);

/// Gaussian clusters of unequal size and width. Their centres are normal with a standard deviation
/// of 3, their own standard deviations are uniform from 0.25 to 1.25, and cluster c, counted from
/// 1, has a share in proportion to 1/c. Throws InputError for no clusters.
[[nodiscard]] Matrix<float> mixture_points(std::size_t rows, std::size_t columns,
                                           std::size_t clusters, std::uint64_t seed);

}  // namespace epitome

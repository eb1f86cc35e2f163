/// Loops over arrays of floats, with the same bits on every vector target.
#pragma once

#include <cstddef>
#include <span>

namespace epitome::detail {

/// The first index from `from` on whose value is under `bound`, or `values.size()`.
[[nodiscard]] std::size_t first_below(std::span<float const> values, std::size_t from, float bound);

/// Copies the values under `bound`, and returns their number. The length is a multiple of
/// `panel_width`, and `out` has as much room.
[[nodiscard]] std::size_t copy_below(std::span<float const> values, float bound, float* out);

/// The first index of the least `values[i] + surcharges[i]`. The length is a multiple of
/// `panel_width`, and some sum is finite.
[[nodiscard]] std::size_t index_of_least_sum(std::span<float const> values,
                                             std::span<float const> surcharges);

/// `sums[i] += factor * values[i]`. The length is a multiple of `panel_width`.
void add_scaled(std::span<float> sums, float factor, std::span<float const> values);

/// The sum of `a[i] * b[i]`, added in `panel_width` interleaved sums, which are then folded in
/// halves. The length is a multiple of `panel_width`.
[[nodiscard]] float dot(std::span<float const> a, std::span<float const> b);

}  // namespace epitome::detail

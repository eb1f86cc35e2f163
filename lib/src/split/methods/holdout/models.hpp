/// Quick models that predict each row of a block from its other rows.
///
/// `truth` has a row of outputs for each point, and so has each result. `groups` is empty, or has a
/// code for each point; then a point is not predicted from others of its group.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "epitome/core/matrix.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {

/// The mean of the nearest rows. Their weights are their chances of being among the five nearest
/// once a fifth of the rows is held out. A row without neighbours gets zeros.
[[nodiscard]] Matrix<float> predict_by_neighbours(Points points, Points truth,
                                                  std::span<std::int32_t const> groups);

/// Ridge regression with a free intercept, which leaves one row out in closed form. The penalty is
/// `ridge_penalty` times the columns' mean variance.
[[nodiscard]] Matrix<float> predict_by_ridge(Points points, Points truth);
inline constexpr float ridge_penalty = 5;

/// Kernel ridge regression, likewise. Time is cubic in the rows. The kernel is
/// 1 + (1 + d² / (4 `variance`))⁻⁴, which is near a Gaussian and needs no call of `exp`.
[[nodiscard]] Matrix<float> predict_by_kernel(Points points, Points truth, float variance);
inline constexpr float kernel_penalty = 0.3F;

/// Takes a point's number and one tree's prediction for it.
using TreeAnswer = std::function<void(std::size_t, std::span<float const>)>;

/// Cross-validates a randomised regression tree in four folds, `rounds` times, and so gives each
/// point that many answers.
void predict_by_trees(Points points, Points truth, std::span<std::int32_t const> groups,
                      std::size_t rounds, Random random, TreeAnswer const& answer);

}  // namespace epitome::detail

/// Sums taken in fixed batches: the threads cannot change them, and they yield a standard error.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

/// One row of partial sums a batch.
using BatchSums = Matrix<double>;

/// Turns the sums over some batches into figures. It must be a ratio: doubling every sum changes
/// nothing.
using FiguresOfSums = std::function<Figures(std::span<double const>)>;

[[nodiscard]] std::vector<double> total_of(BatchSums const& sums);

/// The figures of all batches together. Unless `sample` is empty, the batches are independent
/// draws from it, and the standard error is the jackknife's, which leaves out one batch at a time.
[[nodiscard]] Figures combine_batches(BatchSums const& sums, std::string sample,
                                      FiguresOfSums const& figures_of);

}  // namespace epitome::detail

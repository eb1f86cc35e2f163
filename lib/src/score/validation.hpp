/// The motive for homogeneous splits: how well does a validation part estimate a model's error?
///
/// The model is k nearest neighbours, with ties in distance going to the lower row number.
/// Time is quadratic, so a table may have at most `max_knn_rows` rows.
#pragma once

#include <cstddef>
#include <span>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/split/labels.hpp"

namespace epitome {

inline constexpr std::size_t max_knn_rows = 100'000;
inline constexpr std::size_t max_knn_neighbours = 1000;

struct KnnOptions {
    std::size_t neighbours = 5;
    /// Whether the targets are classes. Then the commonest class among the neighbours wins, or of
    /// tied classes the one with the nearest row, and the error is the share of wrong answers.
    /// Otherwise the neighbours' mean is the answer, and the error is the mean squared error.
    bool classes = true;
    Execution execution = {};
};

/// Throws InputError unless the model can be trained on all but `held_out` of `rows` rows.
void check_knn(std::size_t rows, std::size_t held_out, KnnOptions const& options);

/// The error on the rows of part `held_out`, of the model trained on all other rows.
[[nodiscard]] double knn_validation_error(Points features, std::span<double const> targets,
                                          LabelsView labels, Part held_out,
                                          KnnOptions const& options = {});

/// The error over all rows, each predicted from all the others.
[[nodiscard]] double knn_leave_one_out_error(Points features, std::span<double const> targets,
                                             KnnOptions const& options = {});

}  // namespace epitome

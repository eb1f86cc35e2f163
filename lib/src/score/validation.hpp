/// The motive for homogeneous splits: how well does a validation part estimate a model's error?
///
/// Each `*_validation_error` trains its model on all rows but those of part `held_out`, and returns
/// its error on those: the share of wrong answers for classes, and the mean squared error for
/// numbers. It throws what `HeldOut` does.
#pragma once

#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/split/columns.hpp"
#include "epitome/split/labels.hpp"
#include "geometry/point_block.hpp"

namespace epitome {

inline constexpr std::size_t max_knn_rows = 100'000;  ///< Its time is quadratic.
inline constexpr std::size_t max_knn_neighbours = 1000;
inline constexpr std::size_t max_linear_columns = 2000;
inline constexpr std::size_t max_model_classes = 1000;  ///< Of the linear model and the tree.

/// Only the nearest neighbours have a use for these.
struct ModelOptions {
    std::size_t neighbours = 5;
    Execution execution = {};
};

/// The rows to train and to test on, each in rising order.
struct HeldOut {
    /// Throws InputError unless there are rows of both kinds, and a label and a finite target for
    /// each.
    HeldOut(Points features, Target const& target, LabelsView labels, Part held_out);

    std::vector<detail::Row> training;
    std::vector<detail::Row> tested;
};

/// Throws InputError unless the k-NN model can be trained on all but `held_out` of `rows` rows.
void check_knn(std::size_t rows, std::size_t held_out, ModelOptions const& options);

/// The k nearest neighbours, with ties in distance going to the lower row number. The answer is
/// their mean or their commonest class, and of tied classes the one with the nearest row.
[[nodiscard]] double knn_validation_error(Points features, Target const& target, LabelsView labels,
                                          Part held_out, ModelOptions const& options = {});

/// The same model's error over all rows, each predicted from all the others.
[[nodiscard]] double knn_leave_one_out_error(Points features, Target const& target,
                                             ModelOptions const& options = {});

/// Ridge regression with a penalty of 10 and a free intercept. For classes it predicts an indicator
/// of each, and the highest wins.
[[nodiscard]] double linear_validation_error(Points features, Target const& target,
                                             LabelsView labels, Part held_out,
                                             ModelOptions const& options);

/// A decision tree (CART) with at least five rows in a leaf, by the squared error or Gini's
/// impurity. Ties go to the earlier column and the lower threshold.
[[nodiscard]] double tree_validation_error(Points features, Target const& target, LabelsView labels,
                                           Part held_out, ModelOptions const& options);

}  // namespace epitome

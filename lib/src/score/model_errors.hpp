/// A linear model and a tree, to judge splits by beside the nearest neighbours of validation.hpp.
///
/// Each function trains its model on all rows but those of part `held_out`, and returns its error
/// on those: the share of wrong answers for classes, and the mean squared error for numbers. It
/// throws InputError unless there are rows of both kinds, and a label and a finite target for each.
#pragma once

#include <cstddef>

#include "epitome/core/matrix.hpp"
#include "epitome/split/columns.hpp"
#include "epitome/split/labels.hpp"

namespace epitome {

inline constexpr std::size_t max_linear_columns = 2000;
inline constexpr std::size_t max_model_classes = 1000;

/// Ridge regression with a penalty of 10 and a free intercept. For classes it predicts an indicator
/// of each, and the highest wins.
[[nodiscard]] double linear_validation_error(Points features, Target const& target,
                                             LabelsView labels, Part held_out);

/// A decision tree (CART) with at least five rows in a leaf, by the squared error or Gini's
/// impurity. Ties go to the earlier column and the lower threshold.
[[nodiscard]] double tree_validation_error(Points features, Target const& target, LabelsView labels,
                                           Part held_out);

}  // namespace epitome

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
#include "geometry/cholesky.hpp"
#include "geometry/padded_matrix.hpp"

namespace epitome::detail {

/// The mean of the nearest rows. Their weights are their chances of being among the five nearest
/// once a fifth of the rows is held out. A row without neighbours gets zeros.
[[nodiscard]] Matrix<float> predict_by_neighbours(Points points, Points truth,
                                                  std::span<std::int32_t const> groups);

/// Ridge regression with a free intercept.
class Ridge {
public:
    static constexpr float penalty = 5;  ///< Times the columns' mean variance.

    Ridge(Points points, Points truth);

    /// With `truth`, these are the points that it was fitted to, and each is left out in closed
    /// form.
    [[nodiscard]] Matrix<float> predict(Points points, Points truth = {}) const;

private:
    std::size_t rows_;
    std::vector<float> centre_;
    std::vector<float> means_;  ///< Of the outputs.
    Cholesky<float> factor_;
    PaddedMatrix slopes_;  ///< For each output.
};

/// Takes a point's number and one tree's prediction for it.
using TreeAnswer = std::function<void(std::size_t, std::span<float const>)>;

/// Cross-validates a randomised regression tree in four folds, `rounds` times, and so gives each
/// point that many answers.
void predict_by_trees(Points points, Points truth, std::span<std::int32_t const> groups,
                      std::size_t rounds, Random random, TreeAnswer const& answer);

}  // namespace epitome::detail

#include <algorithm>

#include "split/methods/holdout/models.hpp"

namespace epitome::detail {
namespace {

/// A row for each column of `values`, less its mean.
PaddedMatrix centred_columns(Points values, std::span<float const> mean) {
    PaddedMatrix columns;
    columns.set_to_zeros(values.columns(), values.rows());
    for (std::size_t column = 0; column < values.columns(); ++column) {
        auto const own = columns[column];
        for (std::size_t row = 0; row < values.rows(); ++row) {
            own[row] = values(row, column) - mean[column];
        }
    }
    return columns;
}

}  // namespace

Ridge::Ridge(Points points, Points truth)
    : rows_(points.rows()), centre_(mean_point(points)), means_(mean_point(truth)) {
    auto const columns = centred_columns(points, centre_);
    auto const outputs = centred_columns(truth, means_);
    float const added = penalty * mean_variance(points, centre_);
    factor_ = {columns.rows(), [&](std::size_t i, std::size_t j) {
                   return dot(columns[i], columns[j]) + (i == j ? added : 0);
               }};
    slopes_.set_to_zeros(outputs.rows(), columns.rows());
    for (std::size_t output = 0; output < outputs.rows(); ++output) {
        for (std::size_t j = 0; j < columns.rows(); ++j) {
            slopes_[output][j] = dot(columns[j], outputs[output]);
        }
        factor_.solve(slopes_[output]);
    }
}

Matrix<float> Ridge::predict(Points points, Points truth) const {
    constexpr float least_slack = 1e-4F;
    Matrix<float> predictions(points.rows(), means_.size());
    auto const columns = centred_columns(points, centre_);
    AlignedVector<float> sums(columns.stride());
    for (std::size_t output = 0; output < means_.size(); ++output) {
        std::ranges::fill(sums, means_[output]);
        for (std::size_t j = 0; j < columns.rows(); ++j) {
            add_scaled(sums, slopes_[output][j], columns[j]);
        }
        for (std::size_t row = 0; row < points.rows(); ++row) {
            predictions(row, output) = sums[row];
        }
    }
    AlignedVector<float> centred(slopes_.stride());
    for (std::size_t row = 0; row < truth.rows(); ++row) {
        std::ranges::transform(points.row(row), centre_, centred.begin(), std::minus());
        // To leave a row out divides its residual by one less its leverage.
        factor_.whiten(centred);
        float const slack = 1 - 1 / static_cast<float>(rows_) - dot(centred, centred);
        for (std::size_t output = 0; output < means_.size(); ++output) {
            float& predicted = predictions(row, output);
            predicted = truth(row, output) -
                        (truth(row, output) - predicted) / std::max(slack, least_slack);
        }
    }
    return predictions;
}

}  // namespace epitome::detail

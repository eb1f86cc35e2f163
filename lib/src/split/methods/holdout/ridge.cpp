#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/distances.hpp"
#include "geometry/padded_matrix.hpp"
#include "geometry/vectors.hpp"
#include "split/methods/holdout/models.hpp"

namespace epitome::detail {
namespace {

/// A row for each column of `values`, less its mean, with zeros after it up to `length`.
PaddedMatrix centred_columns(Points values, std::size_t length) {
    auto const mean = mean_point(values);
    PaddedMatrix columns;
    columns.set_to_zeros(values.columns(), length);
    for (std::size_t row = 0; row < values.rows(); ++row) {
        for (std::size_t column = 0; column < values.columns(); ++column) {
            columns[column][row] = values(row, column) - mean[column];
        }
    }
    return columns;
}

void remove_projections(PaddedMatrix const& basis, std::size_t count, std::span<float> vector) {
    for (std::size_t i = 0; i < count; ++i) {
        add_scaled(vector, -dot(basis[i], vector), basis[i]);
    }
}

/// The inverse of the Cholesky factor of a matrix whose eigenvalues are at least `least`.
PaddedMatrix inverse_factor(PaddedMatrix const& matrix, float least) {
    std::size_t const size = matrix.rows();
    PaddedMatrix factor;
    PaddedMatrix inverse;
    factor.set_to_zeros(size, size);
    inverse.set_to_zeros(size, size);
    for (std::size_t j = 0; j < size; ++j) {
        auto const known = factor[j].first(padded(j));
        float const scale = 1 / std::sqrt(std::max(least, matrix[j][j] - dot(known, known)));
        for (std::size_t i = j + 1; i < size; ++i) {
            factor[i][j] = (matrix[j][i] - dot(known, factor[i])) * scale;
        }
        for (std::size_t k = 0; k < j; ++k) {
            add_scaled(inverse[j].first(padded(k + 1)), -scale * known[k], inverse[k]);
        }
        inverse[j][j] = scale;
    }
    return inverse;
}

}  // namespace

// Ridge regression is least squares with one more row for each column, which holds the penalty.
// Gram-Schmidt then gives the residuals, and the leverages by which leaving a row out scales them.
Matrix<float> predict_by_ridge(Points points, Points truth) {
    std::size_t const rows = points.rows();
    std::size_t const length = rows + points.columns();
    auto basis = centred_columns(points, length);
    double variance = 0;
    for (std::size_t j = 0; j < basis.rows(); ++j) {
        variance += dot(basis[j], basis[j]) / static_cast<double>(rows * basis.rows());
    }
    std::vector<float> slack(rows, 1 - 1 / static_cast<float>(rows));
    constexpr double least_variance = 1e-30;
    for (std::size_t j = 0; j < basis.rows(); ++j) {
        basis[j][rows + j] =
            static_cast<float>(std::sqrt(ridge_penalty * std::max(variance, least_variance)));
        remove_projections(basis, j, basis[j]);
        float const scale = 1 / std::sqrt(dot(basis[j], basis[j]));
        for (float& value : basis[j]) {
            value *= scale;
        }
        for (std::size_t row = 0; row < rows; ++row) {
            slack[row] -= basis[j][row] * basis[j][row];
        }
    }
    constexpr float least_slack = 1e-4F;
    auto residuals = centred_columns(truth, length);
    Matrix<float> predictions(rows, truth.columns());
    for (std::size_t output = 0; output < truth.columns(); ++output) {
        remove_projections(basis, basis.rows(), residuals[output]);
        for (std::size_t row = 0; row < rows; ++row) {
            predictions(row, output) =
                truth(row, output) - residuals[output][row] / std::max(slack[row], least_slack);
        }
    }
    return predictions;
}

// With A the inverse of the penalised kernel matrix, row i's residual when it is left out is
// (A y)_i / A_ii.
Matrix<float> predict_by_kernel(Points points, Points truth, float variance) {
    std::size_t const rows = points.rows();
    PaddedMatrix kernel;
    kernel.reshape(rows, rows);
    squared_distances(points, PointBlock(points), kernel.from(0));
    for (std::size_t row = 0; row < rows; ++row) {
        for (float& value : kernel[row]) {
            float const root = 1 / (1 + value / (4 * variance));
            value = 1 + (root * root) * (root * root);
        }
        kernel[row][row] += kernel_penalty;
    }
    auto const inverse = inverse_factor(kernel, kernel_penalty);
    std::vector<float> diagonal(rows);
    for (std::size_t k = 0; k < rows; ++k) {
        for (std::size_t row = 0; row <= k; ++row) {
            diagonal[row] += inverse[k][row] * inverse[k][row];
        }
    }
    Matrix<float> predictions(rows, truth.columns());
    AlignedVector<float> values(inverse.stride());
    for (std::size_t output = 0; output < truth.columns(); ++output) {
        for (std::size_t row = 0; row < rows; ++row) {
            values[row] = truth(row, output);
        }
        AlignedVector<float> solved(inverse.stride());
        for (std::size_t k = 0; k < rows; ++k) {
            auto const used = inverse[k].first(padded(k + 1));
            add_scaled(std::span(solved).first(used.size()), dot(used, values), used);
        }
        for (std::size_t row = 0; row < rows; ++row) {
            predictions(row, output) = values[row] - solved[row] / diagonal[row];
        }
    }
    return predictions;
}

}  // namespace epitome::detail

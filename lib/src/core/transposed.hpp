#pragma once

#include "epitome/core/matrix.hpp"

namespace epitome {

[[nodiscard]] inline Matrix<double> transposed(MatrixView<double> matrix) {
    Matrix<double> result(matrix.columns(), matrix.rows());
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
        for (std::size_t j = 0; j < matrix.columns(); ++j) {
            result(j, i) = matrix(i, j);
        }
    }
    return result;
}

}  // namespace epitome

#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include "core/large_vector.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// A matrix whose rows the vector kernels take whole: aligned, and as long as `padded(columns)`.
class PaddedMatrix {
public:
    /// Keeps its memory, and leaves the values unspecified.
    void reshape(std::size_t rows, std::size_t columns) {
        rows_ = rows;
        stride_ = padded(columns);
        if (values_.size() < rows * stride_) {
            // Room that is never touched costs nothing, and spares the next blocks their page
            // faults.
            values_ = LargeVector<float>();
            values_.resize(std::bit_ceil(rows * stride_));
        }
    }

    void set_to_zeros(std::size_t rows, std::size_t columns) {
        reshape(rows, columns);
        std::fill_n(values_.begin(), rows * stride_, 0.0F);
    }

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t stride() const { return stride_; }

    [[nodiscard]] std::span<float> operator[](std::size_t row) {
        return {values_.data() + row * stride_, stride_};
    }
    [[nodiscard]] std::span<float const> operator[](std::size_t row) const {
        return {values_.data() + row * stride_, stride_};
    }

    /// The rows from `first` to the last, one after another.
    [[nodiscard]] std::span<float> from(std::size_t first) {
        return {values_.data() + first * stride_, (rows_ - first) * stride_};
    }

private:
    LargeVector<float> values_;
    std::size_t rows_ = 0;
    std::size_t stride_ = 0;
};

}  // namespace epitome::detail

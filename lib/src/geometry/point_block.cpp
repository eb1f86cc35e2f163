#include "geometry/point_block.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace epitome::detail {

PointBlock::PointBlock(Points points, std::span<Row const> rows) {
    clear(rows.size(), points.columns());
    for (std::size_t i = 0; i < size_; ++i) {
        place(i, points.row(rows[i]));
    }
}

void PointBlock::assign(Points points) {
    clear(points.rows(), points.columns());
    for (std::size_t first = 0; first < size_; first += panel_width) {
        float const* const from = points.row(first).data();
        float* const to = values_.data() + first * columns_;
        std::size_t const count = std::min(panel_width, size_ - first);
        for (std::size_t column = 0; column < points.columns(); ++column) {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                to[column * panel_width + i] = from[i * points.columns() + column];
            }
        }
    }
}

void PointBlock::clear(std::size_t size, std::size_t columns) {
    size_ = size;
    columns_ = columns;
    values_.assign(padded_size() * columns_, 0);
}

void PointBlock::place(std::size_t i, std::span<float const> point) {
    std::size_t const lane = i % panel_width;
    for (std::size_t column = 0; column < columns_; ++column) {
        values_[(i - lane) * columns_ + column * panel_width + lane] = point[column];
    }
}

Matrix<float> gather(Points points, std::span<Row const> rows) {
    Matrix<float> copy(rows.size(), points.columns());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::ranges::copy(points.row(rows[i]), copy.row(i).begin());
    }
    return copy;
}

std::vector<float> mean_point(Points points) {
    std::vector<double> sums(points.columns());
    for (std::size_t row = 0; row < points.rows(); ++row) {
        std::ranges::transform(sums, points.row(row), sums.begin(), std::plus());
    }
    std::vector<float> mean(sums.size());
    std::ranges::transform(sums, mean.begin(), [&](double sum) {
        return static_cast<float>(sum / static_cast<double>(points.rows()));
    });
    return mean;
}

float mean_variance(Points points, std::span<float const> mean) {
    constexpr double least = 1e-20;
    std::vector<double> sums(points.columns());
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t j = 0; j < sums.size(); ++j) {
            sums[j] += double{points(row, j) - mean[j]} * (points(row, j) - mean[j]);
        }
    }
    double const squares = std::accumulate(sums.begin(), sums.end(), 0.0);
    return static_cast<float>(
        std::max(least, squares / static_cast<double>(points.values().size())));
}

}  // namespace epitome::detail

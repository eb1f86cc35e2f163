#include "geometry/point_block.hpp"

#include <algorithm>
#include <functional>

namespace epitome::detail {

void PointBlock::assign(Points points) {
    size_ = points.rows();
    columns_ = points.columns();
    values_.assign(padded_size() * columns_, 0);
    for (std::size_t i = 0; i < size_; ++i) {
        std::size_t const lane = i % panel_width;
        for (std::size_t column = 0; column < columns_; ++column) {
            values_[(i - lane) * columns_ + column * panel_width + lane] = points(i, column);
        }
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

}  // namespace epitome::detail

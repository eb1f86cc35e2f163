#include "geometry/point_block.hpp"

#include <algorithm>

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

}  // namespace epitome::detail

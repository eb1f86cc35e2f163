#include "table/cosine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace epitome::detail {

CosineEncoder::CosineEncoder(EncodedTable& table, std::span<std::size_t const> starts)
    : table_(table), starts_(starts) {
    for (Feature const& feature : table.features) {
        unit_ = std::max({unit_, std::abs(feature.mean), feature.deviation});
    }
}

void CosineEncoder::restore(std::size_t column, Slice slice) {
    ColumnReport const& report = table_.columns[column];
    for (std::size_t j = starts_[column]; j < starts_[column] + report.features; ++j) {
        Feature const& feature = table_.features[j];
        for (std::size_t i = 0; i < slice.rows; ++i) {
            float& point = table_.points(slice.first + i, j);
            double value = point > 0 ? 1 : 0;
            if (feature.kind == Feature::Kind::value) {
                value = std::isnan(slice[i]) ? feature.mean : slice[i];
            }
            point = static_cast<float>(value / unit_ * report.weight);
        }
    }
}

void CosineEncoder::finish() {
    // Sums of whole numbers do not depend on the order of the rows.
    constexpr double steps = 0x1p30;
    auto& points = table_.points;
    auto const rows = static_cast<double>(points.rows());
    std::vector<std::int64_t> sums(points.columns());
    double rows_with_length = 0;
    for (std::size_t row = 0; row < points.rows(); ++row) {
        double square = 0;
        for (double const value : points.row(row)) {
            square += value * value;
        }
        rows_with_length += square > 0 ? 1 : 0;
        for (std::size_t j = 0; j < points.columns() && square > 0; ++j) {
            points(row, j) = static_cast<float>(points(row, j) / std::sqrt(square));
            sums[j] += static_cast<std::int64_t>(points(row, j) * steps);
        }
    }
    double variance = rows_with_length / rows;
    for (std::size_t j = 0; j < points.columns(); ++j) {
        double const mean = table_.features[j].mean = static_cast<double>(sums[j]) / steps / rows;
        variance -= mean * mean;
    }
    double const deviation =
        std::sqrt(std::max<double>(variance, std::numeric_limits<float>::epsilon()) /
                  static_cast<double>(points.columns()));
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t j = 0; j < points.columns(); ++j) {
            points(row, j) =
                static_cast<float>((points(row, j) - table_.features[j].mean) / deviation);
        }
    }
    for (Feature& feature : table_.features) {
        feature.deviation = deviation * table_.columns[feature.column].weight;
    }
}

}  // namespace epitome::detail

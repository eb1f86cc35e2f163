#include "table/cosine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sharing/combine.hpp"

namespace epitome::detail {
namespace {

constexpr double steps_per_length = 0x1p30;

}  // namespace

CosineEncoder::CosineEncoder(EncodedTable const& outline)
    : features_(outline.features), sums_(2 * features_.size() + 1), means_(features_.size()) {
    for (Feature const& feature : features_) {
        unit_ = std::max({unit_, std::abs(feature.mean), feature.deviation});
        weights_.push_back(outline.columns[feature.column].weight);
    }
}

void CosineEncoder::scale(std::span<Slice const> piece, Matrix<float>& points,
                          std::size_t at) const {
    for (std::size_t i = 0; i < piece.front().rows; ++i) {
        auto const row = points.row(at + i);
        double square = 0;
        for (std::size_t j = 0; j < row.size(); ++j) {
            double value = row[j] > 0 ? 1 : 0;
            if (Feature const& feature = features_[j]; feature.kind == Feature::Kind::value) {
                Slice const& cells = piece[feature.column];
                value = std::isnan(cells[i]) ? feature.mean : cells[i];
            }
            row[j] = static_cast<float>(value / unit_ * weights_[j]);
            square += double{row[j]} * row[j];
        }
        double const length = square > 0 ? std::sqrt(square) : 1;
        for (std::size_t j = 0; j < row.size(); ++j) {
            row[j] =
                static_cast<float>((static_cast<float>(row[j] / length) - means_[j]) / deviation_);
        }
    }
}

void CosineEncoder::measure(Points points) {
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t j = 0; j < points.columns(); ++j) {
            double const value = points(row, j);
            sums_[j] += static_cast<std::int64_t>(value * steps_per_length);
            sums_[points.columns() + j] += std::llround(value * value * steps_per_length);
        }
        sums_.back() +=
            std::ranges::any_of(points.row(row), [](float x) { return x != 0; }) ? 1 : 0;
    }
}

std::vector<double> CosineEncoder::finish(std::size_t rows, Team const& team,
                                          EncodedTable& outline) {
    add_up(team, sums_);
    auto const mean_at = [&](std::size_t i) {
        return static_cast<double>(sums_[i]) / steps_per_length / static_cast<double>(rows);
    };
    double variance = static_cast<double>(sums_.back()) / static_cast<double>(rows);
    for (std::size_t j = 0; j < means_.size(); ++j) {
        outline.features[j].mean = means_[j] = mean_at(j);
        variance -= means_[j] * means_[j];
    }
    deviation_ = std::sqrt(std::max<double>(variance, std::numeric_limits<float>::epsilon()) /
                           static_cast<double>(means_.size()));
    std::vector<double> spreads;
    for (std::size_t j = 0; j < means_.size(); ++j) {
        outline.features[j].deviation = deviation_ * weights_[j];
        double const own = mean_at(means_.size() + j) - means_[j] * means_[j];
        spreads.push_back(std::sqrt(std::max(own, 1 / steps_per_length)) / deviation_);
    }
    return spreads;
}

}  // namespace epitome::detail

#include "split/job/part_sums.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/vectorised.hpp"
#include "split/constraints/levels.hpp"

namespace epitome::detail {
namespace {

constexpr double steps_per_deviation = 0x1p30;

/// Where each feature's sums start within a part's, and then where they end.
std::vector<std::size_t> starts_of_sums(EncodedTable const& table) {
    std::vector<std::size_t> starts = {0};
    for (auto const& feature : table.features) {
        bool const is_code = feature.kind == Feature::Kind::level_code;
        starts.push_back(starts.back() + 1 + (is_code ? table.columns[feature.column].levels : 0));
    }
    return starts;
}

EPITOME_VECTORISED void add_values(Points points, LabelsView labels, double const* scales,
                                   std::int64_t* __restrict by_part) {
    std::size_t const columns = points.columns();
    for (std::size_t row = 0; row < labels.size(); ++row) {
        for (std::size_t j = 0; labels[row] != unassigned && j < columns; ++j) {
            by_part[labels[row] * columns + j] +=
                static_cast<std::int64_t>(points(row, j) * scales[j]);
        }
    }
}

}  // namespace

PartSums::PartSums(EncodedTable const& table, std::size_t parts)
    : sums(parts * starts_of_sums(table).back()) {}

void PartSums::add(EncodedTable const& table, std::span<double const> spreads, Points points,
                   LabelsView labels) {
    auto const starts = starts_of_sums(table);
    std::vector<double> scales;  // 0 for a code
    for (auto const& feature : table.features) {
        bool const is_code = feature.kind == Feature::Kind::level_code;
        scales.push_back(is_code ? 0 : steps_per_deviation / spreads[scales.size()]);
    }
    Matrix<std::int64_t> values(sums.size() / std::max<std::size_t>(starts.back(), 1),
                                scales.size());
    add_values(points, labels, scales.data(), values.values().data());
    for (std::size_t j = 0; j < scales.size(); ++j) {
        for (std::size_t part = 0; part < values.rows(); ++part) {
            sums[part * starts.back() + starts[j]] += values(part, j);
        }
        for (std::size_t row = 0; scales[j] == 0 && row < labels.size(); ++row) {
            if (labels[row] != unassigned) {
                ++sums[labels[row] * starts.back() + starts[j] + level_in(points(row, j))];
            }
        }
    }
}

double PartSums::largest_gap(EncodedTable const& table, std::span<std::size_t const> sizes) const {
    auto const starts = starts_of_sums(table);
    auto const rows = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    double largest = 0;
    for (std::size_t j = 0; j < table.features.size(); ++j) {
        for (std::size_t at = starts[j]; at < starts[j + 1]; ++at) {
            auto const sum_of = [&](std::size_t part) {
                return static_cast<double>(sums[part * starts.back() + at]);
            };
            double mean = 0;
            for (std::size_t part = 0; part < sizes.size(); ++part) {
                mean += sum_of(part) / rows;
            }
            bool const is_code = table.features[j].kind == Feature::Kind::level_code;
            double const deviation = is_code ? std::sqrt(mean * (1 - mean)) : steps_per_deviation;
            for (std::size_t part = 0; deviation > 0 && part < sizes.size(); ++part) {
                double const gap = sum_of(part) / static_cast<double>(sizes[part]) - mean;
                largest = std::max(largest, std::abs(gap) / deviation);
            }
        }
    }
    return largest;
}

}  // namespace epitome::detail

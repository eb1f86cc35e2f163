/// Tables and checks that the tests of splits share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/split/generators.hpp"
#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"
#include "geometry/point_block.hpp"

namespace epitome::test {

using Sizes = std::vector<std::size_t>;
using Codes = std::vector<std::int32_t>;

inline std::vector<double> folds(std::size_t count) {
    std::vector<double> shares(count, 1);
    return shares;
}

inline Sizes sizes_of(LabelsView labels) {
    Sizes sizes(std::ranges::max(labels) + 1);
    for (Part const part : labels) {
        ++sizes.at(part);
    }
    return sizes;
}

inline double energy_ratio(Points points, LabelsView labels) {
    return score(points, labels, {.measures = {"energy_ratio"}, .exact = true})
        .at("energy_ratio")
        .value;
}

/// Gaussian values rounded to steps of 1/`steps`, so that rows repeat.
inline Matrix<float> coarse_points(std::size_t rows, std::size_t columns, float steps) {
    auto points = gaussian_points(rows, columns, 11);
    for (float& value : points.values()) {
        value = std::round(value * steps);
    }
    return points;
}

/// A curved function of the first column, with noise whose size depends on the last.
inline std::vector<double> noisy_target(Points points) {
    Random random(12);
    std::vector<double> target(points.rows());
    for (std::size_t row = 0; row < target.size(); ++row) {
        target[row] = std::abs(points(row, 0)) + random.normal() * points.row(row).back() / 2;
    }
    return target;
}

/// Codes below `count`, the low ones far more common than the high ones.
inline Codes skewed_codes(std::size_t rows, std::size_t count, std::uint64_t seed) {
    Random random(seed);
    Codes codes(rows);
    for (auto& code : codes) {
        code = static_cast<std::int32_t>(random.below(1 + random.below(count)));
    }
    return codes;
}

inline std::vector<detail::Row> shuffled_rows(std::size_t count) {
    std::vector<detail::Row> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    Random(99).shuffle(rows);
    return rows;
}

/// Each row followed by its entries in `codes`, sorted: what stays the same when rows are
/// reordered or equal rows trade places.
inline std::vector<std::vector<float>> contents(Points points, std::vector<Codes> const& codes) {
    std::vector<std::vector<float>> rows;
    for (std::size_t row = 0; row < points.rows(); ++row) {
        auto& values = rows.emplace_back(points.row(row).begin(), points.row(row).end());
        for (auto const& column : codes) {
            values.push_back(static_cast<float>(column[row]));
        }
    }
    std::sort(rows.begin(), rows.end());
    return rows;
}

}  // namespace epitome::test

#include "geometry/smoother.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/vectorised.hpp"
#include "epitome/core/random.hpp"
#include "geometry/cholesky.hpp"
#include "geometry/folding.hpp"
#include "geometry/row_order.hpp"

namespace epitome::detail {
namespace {

/// The rows of U as they are found, one after another.
struct Directions {
    std::size_t points = 0;
    std::vector<double> values = {};

    [[nodiscard]] MatrixView<double> view() const {
        return {values.data(), values.size() / points, points};
    }

    /// Scales each of the vectors, and takes from it what the directions so far explain.
    void clear_from(Matrix<double>& vectors, std::span<double const> scales) const {
        constexpr double rounding = 1e-20;
        for (std::size_t j = 0; j < vectors.rows(); ++j) {
            auto const vector = vectors.row(j);
            std::ranges::transform(vector, scales, vector.begin(), std::multiplies());
            auto left = left_by(view(), vector);
            if (inner(left, left) <= rounding * inner(vector, vector)) {
                std::ranges::fill(left, 0);
            }
            std::ranges::copy(left, vector.begin());
        }
    }

    /// Adds L⁻¹ times the vectors.
    void add_whitened(Matrix<double> vectors, Cholesky<> const& factor) {
        whiten_rows(factor, vectors);
        for (std::size_t j = 0; j < vectors.rows(); ++j) {
            if (factor.inverse_pivot(j) > 0) {
                values.insert(values.end(), vectors.row(j).begin(), vectors.row(j).end());
            }
        }
    }
};

Cholesky<> factor_of_products(Matrix<double> const& vectors, double ridge) {
    return {vectors.rows(), [&](std::size_t i, std::size_t j) {
                return inner(vectors.row(i), vectors.row(j)) + (i == j ? ridge : 0);
            }};
}

/// A row for each column of the points.
Matrix<double> folded_columns(Points points, std::size_t most) {
    Folding const folding(points.columns(), most);
    Matrix<double> columns(folding.width(), points.rows());
    std::vector<float> sums(folding.width());
    for (std::size_t i = 0; i < points.rows(); ++i) {
        folding.fold(sums, [&](std::size_t j) { return points(i, j); });
        for (std::size_t j = 0; j < sums.size(); ++j) {
            columns(j, i) = sums[j];
        }
    }
    return columns;
}

/// The kernel's columns at a few landmarks, made orthogonal under it. `missed` gets what they leave
/// of its diagonal.
Matrix<double> kernel_features(Points points, Matrix<double> const& columns, std::size_t landmarks,
                               std::vector<double>& missed) {
    constexpr double width = 8;  // in units of the table's variance
    constexpr double negligible = 1e-8;
    std::size_t const count = points.rows();
    // A standardised indicator would set a rare level far from all else, so it counts as 0 or 1.
    std::vector<double> weights(columns.rows(), 1);
    double variance = 0;
    auto const shapes = shapes_of(points);
    for (std::size_t j = 0; j < shapes.size(); ++j) {
        double weight = 1;
        if (shapes[j].gap > 0 && shapes.size() == weights.size()) {
            weight = weights[j] = std::pow(shapes[j].deviation / shapes[j].gap, 2);
        }
        variance += weight * shapes[j].deviation * shapes[j].deviation;
    }
    // Each point's luck comes from its contents, so that the order of the rows has no effect.
    std::vector<double> luck(count);
    for (std::size_t i = 0; i < count; ++i) {
        luck[i] = 1 / (0x1p-54 - std::log(1 - Random(hash_row(points.row(i), 0)).uniform()));
    }
    missed.assign(count, variance > 0 ? 1 : 0);
    std::vector<double> features;
    std::vector<double> own(count);
    while (features.size() < landmarks * count) {
        std::ranges::transform(missed, luck, own.begin(), std::multiplies());
        std::size_t const pivot = std::ranges::max_element(own) - own.begin();
        if (missed[pivot] < negligible) {
            break;
        }
        std::ranges::fill(own, 0);
        for (std::size_t j = 0; j < columns.rows(); ++j) {
            std::ranges::transform(columns.row(j), own, own.begin(),
                                   [at = columns(j, pivot), w = weights[j]](double x, double sum) {
                                       return sum + w * (x - at) * (x - at);
                                   });
        }
        for (double& value : own) {
            value = std::exp(-value / (width * variance));
        }
        for (std::size_t first = 0; first < features.size(); first += count) {
            add_multiple(own, -features[first + pivot], std::span(features).subspan(first, count));
        }
        double const factor = 1 / std::sqrt(missed[pivot]);
        for (std::size_t i = 0; i < count; ++i) {
            own[i] *= factor;
            missed[i] = std::max(0.0, missed[i] - own[i] * own[i]);
        }
        features.insert(features.end(), own.begin(), own.end());
    }
    std::size_t const found = features.size() / count;
    return {std::move(features), found, count};
}

}  // namespace

std::vector<ColumnShape> shapes_of(Points points) {
    auto const rows = static_cast<double>(points.rows());
    std::vector<ColumnShape> shapes(points.columns());
    std::vector<char> has_more_values(points.columns());
    for (std::size_t i = 0; i < points.rows(); ++i) {
        for (std::size_t j = 0; j < points.columns(); ++j) {
            auto& [mean, square, gap] = shapes[j];
            double const step = static_cast<double>(points(i, j)) - points(0, j);
            mean += step / rows;
            square += step * step / rows;
            gap = gap == 0 ? step : gap;
            has_more_values[j] = has_more_values[j] != 0 || (step != 0 && step != gap) ? 1 : 0;
        }
    }
    for (std::size_t j = 0; j < shapes.size() && rows > 0; ++j) {
        auto const [mean, square, gap] = shapes[j];
        shapes[j] = {points(0, j) + mean, std::sqrt(std::max(0.0, square - mean * mean)),
                     has_more_values[j] != 0 ? 0 : std::abs(gap)};
    }
    return shapes;
}

Matrix<double> smoother_of(Points points, SmootherOptions const& options) {
    auto const count = static_cast<double>(points.rows());
    std::vector<double> scales(options.scales.begin(), options.scales.end());
    scales.resize(points.rows(), 1);
    Directions found{points.rows(), std::vector<double>(points.rows())};
    add_multiple(found.values, 1 / std::sqrt(inner(scales, scales)), scales);

    auto const columns = folded_columns(points, options.most_columns);
    auto centred = columns;
    found.clear_from(centred, scales);
    auto factor = factor_of_products(centred, 0);
    // At its full strength this penalty leaves at least half the degrees of freedom.
    double const crowding = std::min(1.0, (3 * static_cast<double>(factor.rank()) / count - 1) / 2);
    if (crowding > 0) {
        factor = factor_of_products(centred,
                                    crowding * inner(centred.values(), centred.values()) / count);
    }
    found.add_whitened(std::move(centred), factor);

    // The variance that the kernel is expected to explain, over that of the noise. Few rows could
    // not show a curve, so it fades in between 20 and 80.
    double const signal = 0.7 * std::min(1.0, (count - 20) / 60);
    if (options.landmarks > 0 && crowding <= 0 && signal > 0) {
        constexpr double negligible = 1e-7;
        std::vector<double> missed;
        auto curves = kernel_features(points, columns, options.landmarks, missed);
        found.clear_from(curves, scales);
        double const total = inner(curves.values(), curves.values()) +
                             std::accumulate(missed.begin(), missed.end(), 0.0);
        if (total > negligible * count) {
            factor = factor_of_products(curves, total / (signal * count));
            found.add_whitened(std::move(curves), factor);
        }
    }
    std::size_t const rank = found.view().rows();
    return {std::move(found.values), rank, points.rows()};
}

EPITOME_VECTORISED double inner(std::span<double const> a, std::span<double const> b) {
    std::array<double, 8> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= a.size(); i += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (; i < a.size(); ++i) {
        sum += a[i] * b[i];
    }
    return sum;
}

EPITOME_VECTORISED void add_multiple(std::span<double> sums, double factor,
                                     std::span<double const> values) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i] += factor * values[i];
    }
}

void whiten_rows(Cholesky<> const& factor, Matrix<double>& rows) {
    // So many columns of all the rows stay in the cache.
    constexpr std::size_t stretch = 512;
    for (std::size_t first = 0; first < rows.columns(); first += stretch) {
        for (std::size_t j = 0; j < rows.rows(); ++j) {
            auto const own = rows.row(j).subspan(first, std::min(stretch, rows.columns() - first));
            for (std::size_t i = 0; i < j; ++i) {
                add_multiple(own, -factor.row(j)[i], rows.row(i).subspan(first));
            }
            for (double& value : own) {
                value *= factor.inverse_pivot(j);
            }
        }
    }
}

std::vector<double> left_by(MatrixView<double> smoother, std::span<double const> y) {
    std::vector<double> left(y.begin(), y.end());
    for (std::size_t j = 0; j < smoother.rows(); ++j) {
        add_multiple(left, -inner(smoother.row(j), y), smoother.row(j));
    }
    return left;
}

}  // namespace epitome::detail

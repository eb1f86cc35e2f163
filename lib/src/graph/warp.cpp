#include "graph/warp.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "geometry/cholesky.hpp"
#include "graph/comparison.hpp"

namespace epitome::detail {
namespace {

/// Of each entry of the affine map, around the identity.
constexpr double affine_variance = 0.25 * 0.25;
/// In nats: one pair of sets in so many, e¹², is expected to lie at any one other similarity.
constexpr double price_of_turning = 12;
/// Each variance starts as if two values of this square had been seen.
constexpr double usual_square = 0.01;
constexpr double prior_count = 2;

using Square = std::array<std::array<double, 3>, 3>;

double inner(std::span<double const> a, std::span<double const> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The rotation or reflection nearest to `m`, by the iteration of Newton and Schulz. Where `m` is
/// singular, so is the result.
Square orthogonal_factor(Square m, std::size_t size) {
    double norm = 1e-300;
    for (auto const& row : m) {
        norm += inner(row, row);
    }
    for (auto& row : m) {
        std::ranges::for_each(row, [&](double& entry) { entry /= std::sqrt(norm); });
    }
    double change = 1;
    for (int step = 0; step < 40 && change > 1e-9; ++step) {
        Square next = {};
        for (std::size_t i = 0; i < size; ++i) {
            for (std::size_t k = 0; k < size; ++k) {
                double const factor = (i == k ? 1.5 : 0) - inner(m[i], m[k]) / 2;
                for (std::size_t j = 0; j < size; ++j) {
                    next[i][j] += factor * m[k][j];
                }
            }
        }
        change =
            squared_gap(m[0], next[0]) + squared_gap(m[1], next[1]) + squared_gap(m[2], next[2]);
        m = next;
    }
    return m;
}

/// The sources under the similarity that fits best, if that is too far from the identity for the
/// affine map. Otherwise the result is empty.
Matrix<double> turned(MatrixView<double> sources, MatrixView<double> goals,
                      std::span<double const> weights) {
    std::size_t const size = sources.columns();
    double const total = std::accumulate(weights.begin(), weights.end(), 1e-300);
    std::array<double, 3> from = {};
    std::array<double, 3> to = {};
    for (std::size_t i = 0; i < sources.rows(); ++i) {
        for (std::size_t d = 0; d < size; ++d) {
            from[d] += weights[i] * sources(i, d) / total;
            to[d] += weights[i] * goals(i, d) / total;
        }
    }
    Square cross = {};
    std::array<double, 2> spreads = {1e-9, 1e-9};
    for (std::size_t i = 0; i < sources.rows(); ++i) {
        spreads[0] += weights[i] * squared_gap(sources.row(i), from);
        spreads[1] += weights[i] * squared_gap(goals.row(i), to);
        for (std::size_t d = 0; d < size; ++d) {
            for (std::size_t e = 0; e < size; ++e) {
                cross[d][e] += weights[i] * (goals(i, d) - to[d]) * (sources(i, e) - from[e]);
            }
        }
    }
    Square map = orthogonal_factor(cross, size);
    double squares = 0;
    for (std::size_t d = 0; d < size; ++d) {
        for (std::size_t e = 0; e < size; ++e) {
            map[d][e] *= std::sqrt(spreads[1] / spreads[0]);
            squares += std::pow(map[d][e] - (d == e ? 1 : 0), 2);
        }
        to[d] -= inner(map[d], from);
        squares += to[d] * to[d];
    }
    if (squares / (2 * affine_variance) <= price_of_turning) {
        return {};
    }
    Matrix<double> moved(sources.rows(), size);
    for (std::size_t i = 0; i < sources.rows(); ++i) {
        for (std::size_t d = 0; d < size; ++d) {
            moved(i, d) = to[d] + inner(sources.row(i), map[d]);
        }
    }
    return moved;
}

/// What a regression needs to know of its data.
struct Moments {
    Matrix<double> gram;      ///< Its lower triangle.
    Matrix<double> products;  ///< For each coordinate, of the shifts with the basis.
    double squares = 0;
    double count = 0;
};

Moments moments_of(MatrixView<double> basis, MatrixView<double> starts, MatrixView<double> goals,
                   std::span<double const> weights) {
    std::size_t const size = basis.columns();
    Moments sums{{size, size}, {goals.columns(), size}};
    for (std::size_t i = 0; i < basis.rows(); ++i) {
        if (weights[i] == 0) {
            continue;
        }
        auto const row = basis.row(i);
        for (std::size_t j = 0; j < size; ++j) {
            double const factor = weights[i] * row[j];
            for (std::size_t k = 0; k <= j; ++k) {
                sums.gram(j, k) += factor * row[k];
            }
            for (std::size_t d = 0; d < goals.columns(); ++d) {
                sums.products(d, j) += factor * (goals(i, d) - starts(i, d));
            }
        }
        sums.squares += weights[i] * squared_gap(goals.row(i), starts.row(i));
        sums.count += weights[i];
    }
    return sums;
}

/// The posterior of the coefficients at given scales.
class Posterior {
public:
    Posterior(Moments const& sums, WarpScales scales)
        : sums_(sums), scales_(scales), factor_(size(), precision()), coefficients_(sums.products) {
        for (std::size_t d = 0; d < coefficients_.rows(); ++d) {
            factor_.solve(coefficients_.row(d));
        }
    }

    [[nodiscard]] double shift(std::span<double const> basis, std::size_t coordinate) const {
        return inner(basis, coefficients_.row(coordinate));
    }

    /// The variance of a shift, as a multiple of the noise. `basis` is overwritten.
    [[nodiscard]] double leverage(std::span<double> basis) const {
        factor_.whiten(basis);
        return inner(basis, basis);
    }

    [[nodiscard]] double log_density() const {
        double const bumps = static_cast<double>(size() - affine_size());
        double const ridges = static_cast<double>(affine_size()) * std::log(ridge(0)) +
                              bumps * std::log(ridge(size() - 1));
        double log_determinant = 0;
        for (std::size_t j = 0; j < size(); ++j) {
            double const inverse = factor_.inverse_pivot(j);
            log_determinant += inverse > 0 ? -2 * std::log(inverse) : std::log(ridge(j));
        }
        double const per_coordinate =
            sums_.count * std::log(2 * std::numbers::pi * scales_.noise) + log_determinant - ridges;
        return -(dimensions() * per_coordinate + misfit() / scales_.noise) / 2 -
               prior_count * usual_square / (2 * scales_.noise);
    }

    [[nodiscard]] WarpScales better_scales() const {
        std::array<double, 2> freedoms = {};  // Of the affine map, and of the bend.
        std::array<double, 2> squares = {};
        std::vector<double> unit(size());
        for (std::size_t j = 0; j < size(); ++j) {
            std::ranges::fill(unit, 0);
            unit[j] = 1;
            freedoms[j >= affine_size() ? 1 : 0] += 1 - ridge(j) * leverage(unit);
            for (std::size_t d = 0; d < coefficients_.rows(); ++d) {
                squares[j >= affine_size() ? 1 : 0] += coefficients_(d, j) * coefficients_(d, j);
            }
        }
        double const residuals = misfit() - ridge(0) * squares[0] - ridge(size() - 1) * squares[1];
        auto const variance = [&](double sum, double count) {
            return (std::max(sum, 0.0) + prior_count * usual_square) /
                   (dimensions() * std::max(count, 0.0) + prior_count);
        };
        return {variance(residuals, sums_.count - freedoms[0] - freedoms[1]),
                variance(squares[1], freedoms[1])};
    }

private:
    [[nodiscard]] std::size_t size() const { return sums_.gram.rows(); }
    [[nodiscard]] std::size_t affine_size() const { return sums_.products.rows() + 1; }
    [[nodiscard]] double dimensions() const { return static_cast<double>(sums_.products.rows()); }
    [[nodiscard]] double ridge(std::size_t j) const {
        return scales_.noise / (j < affine_size() ? affine_variance : scales_.bend);
    }
    [[nodiscard]] double misfit() const {
        return sums_.squares - inner(sums_.products.values(), coefficients_.values());
    }
    [[nodiscard]] Matrix<double> precision() const {
        Matrix<double> matrix = sums_.gram;
        for (std::size_t j = 0; j < size(); ++j) {
            matrix(j, j) += ridge(j);
        }
        return matrix;
    }

    Moments const& sums_;
    WarpScales scales_;
    Cholesky<> factor_;
    Matrix<double> coefficients_;
};

}  // namespace

Warp::Warp(MatrixView<double> sources) : sources_(sources) {
    std::size_t const n = sources.rows();
    std::size_t const size = sources.columns();
    auto const bumps = std::min(n, static_cast<std::size_t>(std::min(60.0, 3 * std::sqrt(n))));
    // The bumps overlap about as much however many they are.
    double const width = 3 / std::pow(static_cast<double>(bumps), 1 / static_cast<double>(size));
    basis_ = Matrix<double>(n, 1 + size + bumps, 1);
    // Each centre is the source farthest from the middle and from the earlier ones.
    std::vector<double> gaps(n);
    for (std::size_t i = 0; i < n; ++i) {
        std::ranges::copy(sources.row(i), basis_.row(i).begin() + 1);
        gaps[i] = 1e6 * inner(sources.row(i), sources.row(i));
    }
    for (std::size_t bump = 0; bump < bumps; ++bump) {
        auto const centre = sources.row(std::ranges::max_element(gaps) - gaps.begin());
        for (std::size_t i = 0; i < n; ++i) {
            double const gap = squared_gap(sources.row(i), centre);
            gaps[i] = std::min(gaps[i], gap);
            basis_(i, 1 + size + bump) = std::exp(-std::min(gap / (2 * width * width), 50.0));
        }
    }
}

WarpFit Warp::fit(MatrixView<double> goals, std::span<double const> weights, WarpScales scales,
                  int rounds) const {
    Matrix<double> const moved = turned(sources_, goals, weights);
    MatrixView<double> const starts = moved.rows() > 0 ? moved.view() : sources_;
    Moments const sums = moments_of(basis_, starts, goals, weights);
    for (int round = 0; round < rounds; ++round) {
        scales = Posterior(sums, scales).better_scales();
    }
    Posterior const posterior(sums, scales);
    WarpFit fit{{goals.rows(), goals.columns()},
                std::vector<double>(goals.rows()),
                posterior.log_density() - (moved.rows() > 0 ? price_of_turning : 0),
                scales};
    std::vector<double> scratch(basis_.columns());
    for (std::size_t i = 0; i < goals.rows(); ++i) {
        std::ranges::copy(basis_.row(i), scratch.begin());
        double const leverage = posterior.leverage(scratch);
        // The source's own pair is taken out of the fit again.
        double const rest = std::max(1 - weights[i] * leverage, 1e-9);
        for (std::size_t d = 0; d < goals.columns(); ++d) {
            double const fitted = starts(i, d) + posterior.shift(basis_.row(i), d);
            fit.means(i, d) = goals(i, d) - (goals(i, d) - fitted) / rest;
        }
        fit.variances[i] = scales.noise * (1 + leverage / rest);
    }
    return fit;
}

}  // namespace epitome::detail

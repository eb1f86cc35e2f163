/// The solver of small linear systems whose matrix is symmetric and positive semidefinite.
///
/// It factors the matrix as L Lᵀ, in cubic time. A column that the earlier ones explain is passed
/// over, and its unknown comes out as 0, so least squares on collinear columns needs no special
/// care. The bits do not depend on the vector target.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include "geometry/point_block.hpp"
#include "geometry/vectors.hpp"

namespace epitome::detail {

/// With `float` it runs on the vector kernels, and each vector must be `padded` with zeros.
template <class Real = double>
class Cholesky {
public:
    Cholesky() = default;

    /// `entry(i, j)` is asked for i ≥ j only, so a `Matrix` serves as it is.
    template <class Entry>
    Cholesky(std::size_t size, Entry const& entry)
        : lower_(size * reach(size)), inverse_pivots_(size) {
        // Below this share of its diagonal entry, a pivot is mostly rounding error.
        constexpr auto least_pivot = static_cast<Real>(is_vectorised ? 1e-4 : 1e-10);
        // It goes by columns, whose entries do not wait for each other.
        for (std::size_t j = 0; j < size; ++j) {
            Real const diagonal = entry(j, j);
            Real const pivot = diagonal - inner(row(j), row(j));
            if (pivot <= least_pivot * diagonal) {
                continue;
            }
            inverse_pivots_[j] = 1 / std::sqrt(pivot);
            for (std::size_t i = j + 1; i < size; ++i) {
                lower_[i * reach(size) + j] =
                    (entry(i, j) - inner(row(j), row(i))) * inverse_pivots_[j];
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return inverse_pivots_.size(); }
    /// The columns that were not passed over.
    [[nodiscard]] std::size_t rank() const {
        return size() - std::ranges::count(inverse_pivots_, 0);
    }
    /// Row i of L, left of the diagonal.
    [[nodiscard]] std::span<Real const> row(std::size_t i) const {
        return std::span(lower_).subspan(i * reach(size()), reach(i));
    }
    /// One over L's diagonal entry, or 0 for a column that was passed over.
    [[nodiscard]] Real inverse_pivot(std::size_t i) const { return inverse_pivots_[i]; }

    /// Replaces b by L⁻¹ b. If the matrix is the covariance of b, the result's is the identity.
    void whiten(std::span<Real> values) const {
        for (std::size_t i = 0; i < size(); ++i) {
            values[i] = (values[i] - inner(row(i), values)) * inverse_pivots_[i];
        }
    }

    /// Replaces the right-hand side by the solution.
    void solve(std::span<Real> values) const {
        whiten(values);
        for (std::size_t i = size(); i-- > 0;) {
            Real const known = values[i] *= inverse_pivots_[i];
            if constexpr (is_vectorised) {
                add_scaled(values.first(reach(i)), -known, row(i));
            } else {
                std::ranges::transform(row(i), values, values.begin(),
                                       [&](Real entry, Real rest) { return rest - known * entry; });
            }
        }
    }

    [[nodiscard]] Matrix<Real> inverse() const
        requires(std::is_same_v<Real, double>)
    {
        Matrix<Real> result(size(), size());
        for (std::size_t i = 0; i < size(); ++i) {
            result(i, i) = 1;
            solve(result.row(i));
        }
        return result;
    }

private:
    static constexpr bool is_vectorised = std::is_same_v<Real, float>;

    static std::size_t reach(std::size_t count) { return is_vectorised ? padded(count) : count; }

    /// Over the length of `first`.
    static Real inner(std::span<Real const> first, std::span<Real const> second) {
        if constexpr (is_vectorised) {
            return dot(first, second.first(first.size()));
        } else {
            return std::inner_product(first.begin(), first.end(), second.begin(), Real{0});
        }
    }

    AlignedVector<Real> lower_;
    std::vector<Real> inverse_pivots_;
};

}  // namespace epitome::detail

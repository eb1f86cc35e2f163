/// The part of any outcome that a table's columns could explain, found without an outcome.
///
/// The model is least squares on the columns, plus a ridge regression on what a wide Gaussian
/// kernel adds to them. Its penalties follow from the table's size alone, so the fitted values of
/// an outcome y are UᵀU y for one matrix U. A trial's design balances the rows of U, and its
/// analysis adjusts for them.
///
/// Columns that outnumber a third of the rows get a ridge penalty too, and no kernel. The kernel is
/// approximated by randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber, 2022). For N points
/// and R rows of U, time is O(N R²) and memory O(N R).
#pragma once

#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "geometry/cholesky.hpp"

namespace epitome::detail {

struct ColumnShape {
    double mean = 0;
    double deviation = 0;
    double gap = 0;  ///< Between its values if it has just two, and otherwise 0.
};

[[nodiscard]] std::vector<ColumnShape> shapes_of(Points points);

struct SmootherOptions {
    std::size_t landmarks = 0;       ///< The kernel's rank. With 0 the model is linear.
    std::size_t most_columns = 512;  ///< More are added together, with signs drawn by lot.
    /// Empty, or for each point the square root of its weight, by which the caller scales y too.
    std::span<double const> scales = {};
};

/// U, with a column for each point. Its first row is the constant, of length 1.
[[nodiscard]] Matrix<double> smoother_of(Points points, SmootherOptions const& options);

/// The inner product, added up in a fixed order that vector instructions can follow.
[[nodiscard]] double inner(std::span<double const> a, std::span<double const> b);

/// `sums[i] += factor * values[i]`.
void add_multiple(std::span<double> sums, double factor, std::span<double const> values);

/// Replaces the matrix by L⁻¹ times it.
void whiten_rows(Cholesky<> const& factor, Matrix<double>& rows);

/// y − UᵀU y.
[[nodiscard]] std::vector<double> left_by(MatrixView<double> smoother, std::span<double const> y);

}  // namespace epitome::detail

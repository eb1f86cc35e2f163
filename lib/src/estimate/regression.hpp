/// A kernel ridge regression of a sample's answers on the frame's columns.
///
/// The model is y = a + s (b + f(x) + noise), where s is the row's size, or 1. The kernel of f is a
/// linear one plus a wide Cauchy kernel, taken at up to 160 of the sample's rows. The penalty is
/// chosen by leaving out one cluster at a time. At most 4,096 rows are fitted, so time is linear.
#pragma once

#include <span>
#include <vector>

#include "epitome/core/execution.hpp"
#include "geometry/cholesky.hpp"

namespace epitome::detail {

class Regression {
public:
    /// `sizes` is empty, or has a positive entry for each of the `points`, which are centred. The
    /// observed `rows` come cluster by cluster, and `starts` has each cluster's first place and
    /// then their number. Refers to all four. With `frees_slopes`, the linear kernel is hardly
    /// penalised.
    Regression(Points points, std::span<double const> sizes, std::span<Row const> rows,
               std::span<std::size_t const> starts, bool frees_slopes);

    /// Fits each row of `outcomes`, with the penalty at which the weighted residuals are least.
    void fit(MatrixView<double> outcomes, std::span<double const> weights);

    /// What each of the fitted outcomes leaves under the model that has not seen its cluster.
    [[nodiscard]] Matrix<double> residuals_of(MatrixView<double> outcomes) const;

    /// The sum of the squares of those weighted residuals, after `fit`.
    [[nodiscard]] double loss() const { return model_.loss; }

    /// The places of the observations that are fitted, in rising order.
    [[nodiscard]] std::span<std::size_t const> fitted() const { return fitted_; }

    /// For each domain, the weighted sum of the model's terms over its rows. `rows` may be empty
    /// for all the points, `weights` for 1, and `domains` for one domain.
    [[nodiscard]] Matrix<double> sums_of_terms(std::span<Row const> rows,
                                               std::span<double const> weights,
                                               std::span<std::int32_t const> domains,
                                               std::size_t domain_count,
                                               Execution const& execution) const;

    /// The model's prediction for a sum of terms is a weighted sum of the fitted observations.
    /// These are the weights, after `fit`.
    [[nodiscard]] std::vector<double> weights_for(std::span<double const> terms) const;

private:
    struct Model {
        Cholesky<> factor = {};
        Matrix<double> coefficients = {};  ///< By outcome and term.
        Matrix<double> residuals = {};     ///< By outcome and fitted row, left out and over s.
        double loss = 0;
    };

    [[nodiscard]] double size_of(Row row) const {
        return sizes_.empty() ? 1 : sizes_[row] / usual_size_;
    }
    void choose_rows_to_fit();
    /// Each row's terms, over its size.
    [[nodiscard]] Matrix<double> terms_of(std::span<Row const> rows) const;
    [[nodiscard]] Model model_at(double penalty, Matrix<double> const& products,
                                 Matrix<double> const& outcomes) const;

    Points points_;
    std::span<double const> sizes_;
    std::span<Row const> rows_;
    std::span<std::size_t const> starts_;
    std::vector<std::size_t> fitted_;
    std::vector<std::size_t> fitted_starts_;  ///< For each cluster, into `fitted_`.
    float linear_weight_;
    double usual_size_ = 1;
    float variance_ = 0;  ///< Of all columns together.
    PointBlock landmarks_;
    std::vector<float> landmark_squares_;
    Matrix<double> landmark_terms_;
    Matrix<double> terms_;  ///< Of the fitted rows.
    Model model_;
};

}  // namespace epitome::detail

#include "estimate/regression.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "core/vectorised.hpp"
#include "epitome/core/random.hpp"
#include "geometry/distances.hpp"
#include "geometry/smoother.hpp"

namespace epitome::detail {
namespace {

/// The terms of a and of b come before the kernel's.
constexpr std::size_t plain_terms = 2;
constexpr std::size_t rows_per_batch = 128;

float squared_length(std::span<float const> point) {
    return std::inner_product(point.begin(), point.end(), point.begin(), 0.0F);
}

/// The sum of the rows, each times its factor.
std::vector<double> combination(Matrix<double> const& rows, std::span<double const> factors,
                                std::size_t first = 0) {
    std::vector<double> sum(rows.columns());
    for (std::size_t i = 0; i < factors.size(); ++i) {
        add_multiple(sum, factors[i], rows.row(first + i));
    }
    return sum;
}

/// The kernel between a point and each landmark, from their squared distances and lengths.
EPITOME_VECTORISED void fill_kernel(float const* squares, float own, std::span<float const> lengths,
                                    float scale, float linear_weight, double* kernel) {
    for (std::size_t j = 0; j < lengths.size(); ++j) {
        kernel[j] =
            4 / (1 + scale * squares[j]) + linear_weight * scale * (own + lengths[j] - squares[j]);
    }
}

Matrix<double> transposed(Matrix<double> const& matrix) {
    Matrix<double> turned(matrix.columns(), matrix.rows());
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
        for (std::size_t j = 0; j < matrix.columns(); ++j) {
            turned(j, i) = matrix(i, j);
        }
    }
    return turned;
}

}  // namespace

Regression::Regression(Points points, std::span<double const> sizes, std::span<Row const> rows,
                       std::span<std::size_t const> starts, bool frees_slopes)
    : points_(points),
      sizes_(sizes),
      rows_(rows),
      starts_(starts),
      linear_weight_(frees_slopes ? 20 : 1) {
    constexpr std::size_t most_landmarks = 160;
    constexpr std::size_t rows_for_variance = 4096;
    choose_rows_to_fit();
    std::vector<Row> chosen;
    double logs = 0;
    for (std::size_t const place : fitted_) {
        chosen.push_back(rows[place]);
        logs += std::log(size_of(rows[place]));
    }
    usual_size_ = std::exp(logs / static_cast<double>(chosen.size()));
    std::size_t const measured = std::min(points.rows(), rows_for_variance);
    for (std::size_t i = 0; i < measured; ++i) {
        variance_ += squared_length(points.row(i * points.rows() / measured)) / measured;
    }
    auto marks = chosen;
    Random(0).shuffle(marks);
    marks.resize(variance_ > 0 ? std::min(marks.size(), most_landmarks) : 0);
    landmarks_ = PointBlock(points, marks);
    for (Row const row : marks) {
        landmark_squares_.push_back(squared_length(points.row(row)));
    }
    landmark_terms_ = terms_of(marks);
    terms_ = terms_of(chosen);
}

void Regression::choose_rows_to_fit() {
    constexpr std::size_t most_rows = 4096;
    constexpr std::size_t most_of_a_cluster = 32;
    auto const offered = [&](std::size_t cluster) {
        return std::min(starts_[cluster + 1] - starts_[cluster], most_of_a_cluster);
    };
    std::size_t total = 0;
    for (std::size_t cluster = 0; cluster + 1 < starts_.size(); ++cluster) {
        total += offered(cluster);
    }
    Random random(0);
    for (std::size_t cluster = 0; cluster + 1 < starts_.size(); ++cluster) {
        fitted_starts_.push_back(fitted_.size());
        std::size_t const count = random.below(total) < most_rows ? offered(cluster) : 0;
        for (std::size_t i = 0; i < count; ++i) {
            fitted_.push_back(starts_[cluster] +
                              i * (starts_[cluster + 1] - starts_[cluster]) / count);
        }
    }
    fitted_starts_.push_back(fitted_.size());
}

Matrix<double> Regression::terms_of(std::span<Row const> rows) const {
    std::size_t const stride = landmarks_.padded_size();
    auto const points = gather(points_, rows);
    std::vector<float> squares(rows.size() * stride);
    if (!squares.empty()) {
        squared_distances(points, landmarks_, squares);
    }
    float const scale = 1 / (4 * variance_);
    Matrix<double> terms(rows.size(), plain_terms + landmarks_.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        terms(i, 0) = 1 / size_of(rows[i]);
        terms(i, 1) = sizes_.empty() ? 0 : 1;
        fill_kernel(squares.data() + i * stride, squared_length(points.row(i)), landmark_squares_,
                    scale, linear_weight_, terms.row(i).data() + plain_terms);
    }
    return terms;
}

Regression::Model Regression::model_at(double penalty, Matrix<double> const& products,
                                       Matrix<double> const& outcomes) const {
    // The first keeps b apart from a where the sizes hardly differ. The second outweighs the
    // rounding of the kernel.
    constexpr double slope_penalty = 0.01;
    constexpr double jitter = 1e-4;
    Model model{.factor = {terms_.columns(),
                           [&](std::size_t i, std::size_t j) {
                               if (j < plain_terms) {
                                   return products(i, j) + (i == 1 && j == 1 ? slope_penalty : 0);
                               }
                               return products(i, j) + penalty * (i == j ? 1 + jitter : 1) *
                                                           landmark_terms_(j - plain_terms, i);
                           }},
                .coefficients = {outcomes.rows(), terms_.columns()},
                .residuals = outcomes};
    for (std::size_t k = 0; k < outcomes.rows(); ++k) {
        auto const coefficients = model.coefficients.row(k);
        std::ranges::copy(combination(terms_, outcomes.row(k)), coefficients.begin());
        model.factor.solve(coefficients);
        for (std::size_t i = 0; i < terms_.rows(); ++i) {
            model.residuals(k, i) -= inner(terms_.row(i), coefficients);
        }
    }
    // With H a cluster's block of the hat matrix, leaving it out divides its residuals by I - H.
    auto whitened = transposed(terms_);
    whiten_rows(model.factor, whitened);
    whitened = transposed(whitened);
    for (std::size_t cluster = 0; cluster + 1 < fitted_starts_.size(); ++cluster) {
        std::size_t const first = fitted_starts_[cluster];
        std::size_t const count = fitted_starts_[cluster + 1] - first;
        Cholesky<> const rest(count, [&](std::size_t i, std::size_t j) {
            return (i == j ? 1 : 0) - inner(whitened.row(first + i), whitened.row(first + j));
        });
        for (std::size_t k = 0; k < outcomes.rows(); ++k) {
            rest.solve(model.residuals.row(k).subspan(first, count));
        }
    }
    return model;
}

void Regression::fit(MatrixView<double> outcomes, std::span<double const> weights) {
    // The first leaves only a and b.
    constexpr std::array penalties = {1e9, 100.0, 20.0, 4.0, 0.8, 0.15, 0.03, 0.003};
    Matrix<double> products(terms_.columns(), terms_.columns());
    Matrix<double> scaled(outcomes.rows(), fitted_.size());
    for (std::size_t i = 0; i < fitted_.size(); ++i) {
        for (std::size_t j = 0; j < terms_.columns(); ++j) {
            add_multiple(products.row(j).first(j + 1), terms_(i, j), terms_.row(i));
        }
        for (std::size_t k = 0; k < outcomes.rows(); ++k) {
            scaled(k, i) = outcomes(k, fitted_[i]) / size_of(rows_[fitted_[i]]);
        }
    }
    // Among few clusters some model always seems to fit, and its residuals would be too small.
    double const least_gain = 1 + 4 / static_cast<double>(starts_.size() - 1);
    double to_beat = std::numeric_limits<double>::infinity();
    double last = to_beat;
    for (double const penalty : penalties) {
        auto model = model_at(penalty, products, scaled);
        double loss = 0;
        for (std::size_t k = 0; k < scaled.rows(); ++k) {
            for (std::size_t i = 0; i < fitted_.size(); ++i) {
                std::size_t const place = fitted_[i];
                loss += std::pow(weights[place] * size_of(rows_[place]) * model.residuals(k, i), 2);
            }
        }
        if (penalty == penalties.front() || loss < to_beat) {
            to_beat = penalty == penalties.front() ? loss / least_gain : loss;
            model_ = std::move(model);
            model_.loss = loss;
        }
        if (penalty < 1 && loss >= last) {
            break;
        }
        last = loss;
    }
}

Matrix<double> Regression::residuals_of(MatrixView<double> outcomes) const {
    Matrix<double> residuals(outcomes.rows(), rows_.size());
    for (std::size_t cluster = 0; cluster + 1 < starts_.size(); ++cluster) {
        std::size_t const first = fitted_starts_[cluster];
        std::size_t const count = fitted_starts_[cluster + 1] - first;
        if (count == starts_[cluster + 1] - starts_[cluster]) {
            for (std::size_t k = 0; k < outcomes.rows(); ++k) {
                for (std::size_t i = first; i < first + count; ++i) {
                    residuals(k, fitted_[i]) = size_of(rows_[fitted_[i]]) * model_.residuals(k, i);
                }
            }
            continue;
        }
        auto without = model_.coefficients;
        for (std::size_t k = 0; k < outcomes.rows() && count > 0; ++k) {
            auto pull = combination(terms_, model_.residuals.row(k).subspan(first, count), first);
            model_.factor.solve(pull);
            add_multiple(without.row(k), -1, pull);
        }
        for (auto at = starts_[cluster]; at < starts_[cluster + 1]; at += rows_per_batch) {
            auto const rows =
                rows_.subspan(at, std::min(rows_per_batch, starts_[cluster + 1] - at));
            auto const terms = terms_of(rows);
            for (std::size_t k = 0; k < outcomes.rows(); ++k) {
                for (std::size_t i = 0; i < rows.size(); ++i) {
                    residuals(k, at + i) = outcomes(k, at + i) -
                                           size_of(rows[i]) * inner(terms.row(i), without.row(k));
                }
            }
        }
    }
    return residuals;
}

Matrix<double> Regression::sums_of_terms(std::span<Row const> rows, std::span<double const> weights,
                                         std::span<std::int32_t const> domains,
                                         std::size_t domain_count,
                                         Execution const& execution) const {
    // The sums are of fixed stretches, so that the threads change no bit.
    constexpr std::size_t most_stretches = 16;
    std::size_t const count = rows.empty() ? points_.rows() : rows.size();
    std::vector sums(std::min(most_stretches, 1 + count / 10'000),
                     Matrix<double>(domain_count, terms_.columns()));
    parallel_for(sums.size(), execution, [&](std::size_t stretch, int /*thread*/) {
        std::size_t const end = (stretch + 1) * count / sums.size();
        std::vector<Row> batch;
        for (auto at = stretch * count / sums.size(); at < end; at += batch.size()) {
            batch.resize(std::min(rows_per_batch, end - at));
            for (std::size_t i = 0; i < batch.size(); ++i) {
                batch[i] = rows.empty() ? static_cast<Row>(at + i) : rows[at + i];
            }
            auto const terms = terms_of(batch);
            for (std::size_t i = 0; i < batch.size(); ++i) {
                add_multiple(sums[stretch].row(domains.empty() ? 0 : domains[batch[i]]),
                             size_of(batch[i]) * (weights.empty() ? 1 : weights[at + i]),
                             terms.row(i));
            }
        }
    });
    for (std::size_t stretch = 1; stretch < sums.size(); ++stretch) {
        add_multiple(sums[0].values(), 1, sums[stretch].values());
    }
    return std::move(sums[0]);
}

std::vector<double> Regression::weights_for(std::span<double const> terms) const {
    std::vector<double> solved(terms.begin(), terms.end());
    model_.factor.solve(solved);
    std::vector<double> weights(fitted_.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] = inner(terms_.row(i), solved) / size_of(rows_[fitted_[i]]);
    }
    return weights;
}

}  // namespace epitome::detail

#include "epitome/jobs/standard_error.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "geometry/cholesky.hpp"
#include "split/job/split_plan.hpp"
#include "split/methods/holdout/difficulty.hpp"

namespace epitome {
namespace {

using namespace detail;

/// For each group of the test set, its rows' sums of the difficulties and last of the losses, each
/// about the test set's mean, which goes to `means`.
Matrix<double> sums_by_group(Points difficulty, std::span<std::int32_t const> groups,
                             std::span<std::size_t const> rows, std::span<double const> losses,
                             std::vector<double>& means) {
    auto const value_at = [&](std::size_t i, std::size_t j) {
        return j < difficulty.columns() ? difficulty(rows[i], j) : losses[i];
    };
    std::vector<std::uint64_t> keys(rows.size());
    means.assign(difficulty.columns() + 1, 0);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        keys[i] = groups.empty() ? rows[i] : groups[rows[i]];
        for (std::size_t j = 0; j < means.size(); ++j) {
            means[j] += value_at(i, j) / static_cast<double>(rows.size());
        }
    }
    auto const codes = codes_by_appearance(keys);
    Matrix<double> sums(std::ranges::max(codes) + 1, means.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < means.size(); ++j) {
            sums(codes[i], j) += value_at(i, j) - means[j];
        }
    }
    return sums;
}

void check_losses(std::size_t rows, std::span<std::size_t const> test_rows,
                  std::span<double const> losses) {
    if (losses.size() != test_rows.size() ||
        !std::ranges::all_of(losses, [](double loss) { return std::isfinite(loss); })) {
        throw InputError(
            fmt::format("each of the {} test rows needs a finite loss", test_rows.size()));
    }
    if (test_rows.size() < 2 || test_rows.size() >= rows || std::ranges::max(test_rows) >= rows) {
        throw InputError("the test rows must be two or more of the table's, and not all");
    }
}

}  // namespace

double standard_error(SplitRequest request, std::span<std::size_t const> test_rows,
                      std::span<double const> losses) {
    std::size_t const rows = request.table.rows();
    check_losses(rows, test_rows, losses);
    auto const tested = static_cast<double>(test_rows.size());
    std::vector const sizes = {rows - test_rows.size(), test_rows.size()};
    request.folds = 0;
    request.options.shares.assign(sizes.begin(), sizes.end());
    std::vector<Message> warnings;
    SplitPlan const plan(std::move(request), warnings);
    auto const& options = plan.options;
    SplitTask const task{plan.table.report.encoded.points, sizes, options.seed, options.effort,
                         options.execution};
    auto const difficulty = measure_difficulty(Problem(task, options), Outputs(options.targets));

    std::vector<double> means;
    auto const sums = sums_by_group(difficulty, options.groups, test_rows, losses, means);
    if (sums.rows() < 2) {
        throw InputError(
            "the test rows are all of one group, so their score has no standard error");
    }
    auto const product = [&](std::size_t i, std::size_t j) {
        double sum = 0;
        for (std::size_t group = 0; group < sums.rows(); ++group) {
            sum += sums(group, i) * sums(group, j);
        }
        return sum;
    };
    auto const groups = static_cast<double>(sums.rows());
    std::size_t const last = difficulty.columns();
    double const variance = product(last, last) * groups / (groups - 1) / (tested * tested);
    constexpr std::size_t groups_per_slope = 8;
    if (last == 0 || sums.rows() < groups_per_slope * (last + 1)) {
        return std::sqrt(variance);
    }

    // After whitening, each of the difficulties explains its own part of the losses.
    Cholesky const factor(last, product);
    std::vector<double> slopes(last);
    std::vector<double> gaps(last);
    auto const whole = mean_point(difficulty);
    for (std::size_t j = 0; j < last; ++j) {
        slopes[j] = product(j, last);
        gaps[j] = means[j] - whole[j];
    }
    factor.whiten(slopes);
    factor.whiten(gaps);
    double const explained = std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0);
    double const free = groups - 1 - static_cast<double>(factor.rank());
    double const residual = std::clamp(
        (product(last, last) - explained) * groups / free / (tested * tested), 0.0, variance);
    double const offset = std::inner_product(slopes.begin(), slopes.end(), gaps.begin(), 0.0);
    // What the difficulties explain is still off by as much as the whole table is.
    return std::sqrt(residual + (variance - residual) * tested / static_cast<double>(rows) +
                     offset * offset);
}

}  // namespace epitome

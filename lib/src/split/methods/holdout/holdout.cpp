#include "split/methods/holdout/holdout.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "geometry/distances.hpp"
#include "split/constraints/packing.hpp"
#include "split/constraints/random_rounding.hpp"
#include "split/methods/holdout/difficulty.hpp"
#include "split/methods/lottery/groups.hpp"
#include "split/methods/lottery/runs.hpp"
#include "split/methods/refined/cutting.hpp"

namespace epitome::detail {
namespace {

/// Whether the strata explain over half of the target's variance, as when they are its classes.
bool follows_strata(Target const& target, std::span<std::int32_t const> strata) {
    struct Sum {
        double values = 0;
        double rows = 0;
    };
    double const mean = std::accumulate(target.values.begin(), target.values.end(), 0.0) /
                        static_cast<double>(strata.size());
    std::map<std::int32_t, Sum> sums;
    double whole = 0;
    for (std::size_t row = 0; row < strata.size(); ++row) {
        double const deviation = target.values[row] - mean;
        whole += deviation * deviation;
        auto& sum = sums[strata[row]];
        sum = {sum.values + deviation, sum.rows + 1};
    }
    double between = 0;
    for (auto const& [stratum, sum] : sums) {
        between += sum.values * sum.values / sum.rows;
    }
    return between > whole / 2;
}

/// Each stratum is balanced on its own. Equal means of the columns within each class would give
/// both parts the same fitted model, and so flatter it.
bool may_balance_columns(SplitOptions const& options) {
    return options.strata.empty() || std::ranges::none_of(options.targets, [&](auto const& target) {
               return follows_strata(target, options.strata);
           });
}

/// The features whose sums over each part are balanced.
class RowFeatures {
public:
    RowFeatures(Points points, Outputs const& outputs, Points difficulty,
                std::span<Row const> shuffled, bool balances_columns)
        : points_(points), outputs_(outputs), difficulty_(difficulty) {
        // Equal shares of C classes in both parts flatter a model, by about C / (2 √N) of a test
        // error's deviation. So many classes are balanced only on a long table.
        constexpr double few_classes = 5;
        constexpr double rows_per_squared_class = 40;
        balanced_outputs_ = outputs.columns_up_to(static_cast<std::size_t>(std::max(
            few_classes, std::sqrt(static_cast<double>(points.rows()) / rows_per_squared_class))));
        constexpr std::size_t sampled_rows = 4096;
        auto const sample = gather(points, thin_out(shuffled, sampled_rows));
        mean_ = mean_point(sample);
        double variance = 0;
        for (std::size_t i = 0; i < sample.rows(); ++i) {
            variance += squared_distance(sample.row(i), mean_) / static_cast<double>(sample.rows());
        }
        // All columns together count half as much as one loss. Balancing them harder makes the test
        // rows resemble the training rows more than new rows would.
        constexpr double column_variance = 0.5;
        column_scale_ = balances_columns && variance > 0
                            ? static_cast<float>(std::sqrt(column_variance / variance))
                            : 0;
    }

    void operator()(std::span<Row const> rows, PaddedMatrix& out) const {
        constexpr std::size_t most_means = 512;
        constexpr std::size_t most_spreads = 64;
        std::size_t const means = std::min(points_.columns(), most_means);
        std::size_t const spreads = std::min(points_.columns(), most_spreads);
        std::size_t const losses = difficulty_.columns();
        out.set_to_zeros(rows.size(), std::max<std::size_t>(
                                          1, means + spreads + losses + balanced_outputs_.size()));
        auto const truth = outputs_.of(rows);
        std::vector<float> values(points_.columns());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::ranges::transform(
                points_.row(rows[i]), mean_, values.begin(),
                [&](float value, float mean) { return (value - mean) * column_scale_; });
            fold_into(out[i].first(means), values);
            for (float& value : values) {
                value = std::abs(value);
            }
            fold_into(out[i].subspan(means, spreads), values);
            auto const rest = out[i].subspan(means + spreads);
            if (losses > 0) {
                std::ranges::copy(difficulty_.row(rows[i]), rest.begin());
            }
            std::ranges::transform(balanced_outputs_, rest.subspan(losses).begin(),
                                   [&](std::size_t column) { return truth(i, column); });
        }
    }

private:
    Points points_;
    Outputs const& outputs_;
    Points difficulty_;
    std::vector<std::size_t> balanced_outputs_;
    std::vector<float> mean_;
    float column_scale_ = 0;
};

/// Sorts the shuffled units into a few grades of difficulty, the hardest first. A full sort would
/// put equal rows, and near ones, into one run, which then parts them.
void sort_into_grades(Units const& units, Points difficulty, std::vector<Unit>& order) {
    constexpr std::size_t most_grades = 16;
    constexpr std::size_t least_grade = 25;
    constexpr std::size_t sampled_units = 4096;
    std::size_t const grades = std::min(most_grades, order.size() / least_grade);
    if (difficulty.columns() == 0 || grades < 2) {
        return;
    }
    std::vector<float> keys(order.size());
    for (Unit unit = 0; unit < keys.size(); ++unit) {
        for (std::size_t i = 0; i < units.size(unit); ++i) {
            auto const losses = difficulty.row(units.row(unit, i));
            keys[unit] += std::accumulate(losses.begin(), losses.end(), 0.0F) /
                          static_cast<float>(units.size(unit));
        }
    }
    std::vector<float> sample;
    for (Unit const unit : thin_out(order, sampled_units)) {
        sample.push_back(keys[unit]);
    }
    std::ranges::sort(sample, std::greater());
    std::vector<std::vector<Unit>> graded(grades);
    for (Unit const unit : order) {
        std::size_t grade = 0;
        for (std::size_t edge = 1; edge < grades; ++edge) {
            grade += keys[unit] < sample[edge * sample.size() / grades] ? 1 : 0;
        }
        graded[grade].push_back(unit);
    }
    order.clear();
    for (auto const& grade : graded) {
        order.insert(order.end(), grade.begin(), grade.end());
    }
}

/// An order that depends on the rows' contents and not on their places, with equal rows scattered.
std::vector<Row> scattered_rows(Problem const& problem, Execution const& execution) {
    auto const& task = problem.task();
    Units const rows(task.points, problem.strata(), {.fixed = problem.options().fixed});
    auto order = rows.shuffled(task.seed, execution);
    Random(derive_key(task.seed, "scatter")).shuffle(order);
    return order;
}

}  // namespace

Split holdout_split(Problem const& problem) {
    auto const& task = problem.task();
    auto order = scattered_rows(problem, stage_of(task.execution, 0, 0.05));
    Outputs const outputs(problem.options().targets);
    auto const difficulty =
        outputs.targets() == 0 || task.points.columns() == 0
            ? Matrix<float>()
            : measure_difficulty(problem, outputs, order, stage_of(task.execution, 0.05, 0.85));
    Features const features = RowFeatures(task.points, outputs, difficulty, order,
                                          may_balance_columns(problem.options()));
    if (!problem.units().are_rows()) {
        auto const in_runs = [&](Problem const& any) {
            auto units = any.units().shuffled(task.seed, task.execution);
            sort_into_grades(any.units(), difficulty, units);
            return draw_groups_in_runs(any, std::move(units), features);
        };
        auto const balance = [&](Problem const& any) {
            auto labels = in_runs(any);
            fit_to_quotas(any, labels);
            return labels;
        };
        return draw_groups(problem, balance, in_runs);
    }
    sort_into_grades(problem.units(), difficulty, order);
    Random random(derive_key(task.seed, "lottery"));
    auto const quotas = draw_quotas(problem, order, random);
    order = free_rows_by_stratum(problem, order);
    auto labels = problem.units().pins();
    constexpr std::size_t small_table = 20'000;
    int const passes = order.size() <= small_table ? 4 : 2;
    draw_in_runs({order, quotas, features, task.seed, passes}, stage_of(task.execution, 0.85, 1),
                 labels);
    return problem.conclude(std::move(labels));
}

}  // namespace epitome::detail

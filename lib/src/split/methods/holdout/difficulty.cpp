#include "split/methods/holdout/difficulty.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "geometry/distances.hpp"
#include "split/methods/holdout/models.hpp"
#include "split/methods/refined/cutting.hpp"

namespace epitome::detail {
namespace {

enum class Loss : std::uint8_t { neighbours, ridge, tree, forest, forest_squared, kernel };

/// Small tables get more work for each row. Each step of effort doubles what counts as small.
struct ModelPlan {
    ModelPlan(std::size_t rows, int effort) {
        std::size_t const budget = std::size_t{1} << (effort + 12);
        block_rows = rows <= budget / 4 ? 4096 : 1024;
        tree_rounds = std::clamp<std::size_t>(budget / 2 / rows, (effort + 1) / 2, 4 * effort);
        has_kernel = rows <= budget / 8;
    }

    std::size_t block_rows;
    std::size_t tree_rounds;
    bool has_kernel;
};

class LossTable {
public:
    LossTable(Problem const& problem, Outputs const& outputs)
        : task_(problem.task()),
          outputs_(outputs),
          plan_(task_.points.rows(), task_.effort),
          sets_(std::min<std::size_t>(outputs.targets(), 3)) {
        if (!problem.units().are_rows()) {
            Labels units(problem.units().count());
            std::iota(units.begin(), units.end(), 0);
            groups_ = problem.units().labels_of_rows(std::move(units));
            plan_.has_kernel = false;  // It would learn each row from the others of its group.
        }
        auto const kinds = static_cast<std::size_t>(Loss::kernel) + (plan_.has_kernel ? 1 : 0);
        losses_ = Matrix<float>(task_.points.rows(), kinds * sets_);
    }

    Matrix<float> measure(std::span<Row const> shuffled, Execution const& execution) && {
        constexpr std::size_t ridge_rows = 2048;
        constexpr std::size_t kernel_rows = 640;
        // A linear model is the same everywhere, so its blocks are random samples.
        std::size_t const samples = (shuffled.size() + ridge_rows - 1) / ridge_rows;
        parallel_for(samples, stage_of(execution, 0, 0.1), [&](std::size_t i, int) {
            std::size_t const first = i * shuffled.size() / samples;
            auto const rows = shuffled.subspan(first, (i + 1) * shuffled.size() / samples - first);
            auto const truth = outputs_.of(rows);
            add(Loss::ridge, rows, truth, predict_by_ridge(narrowed(rows), truth));
        });
        for_each_block(shuffled, plan_.block_rows, stage_of(execution, 0.1, 0.95),
                       [&](auto rows) { add_local_models(rows); });
        if (plan_.has_kernel) {
            float const variance = total_variance(shuffled);
            for_each_block(shuffled, kernel_rows, stage_of(execution, 0.95, 1), [&](auto rows) {
                auto const truth = outputs_.of(rows);
                add(Loss::kernel, rows, truth,
                    predict_by_kernel(gather(task_.points, rows), truth, variance));
            });
        }
        standardise(shuffled);
        return std::move(losses_);
    }

private:
    template <class Visit>
    void for_each_block(std::span<Row const> shuffled, std::size_t limit,
                        Execution const& execution, Visit visit) const {
        Strata const none(task_.points, {});
        Units const rows(task_.points, none, {});
        std::vector<Row> order(shuffled.begin(), shuffled.end());
        auto const blocks = cut_into_blocks(rows, order, limit, task_.seed,
                                            stage_of(execution, 0, 0.1), [](Execution const&) {});
        parallel_for(blocks.size(), stage_of(execution, 0.1, 1),
                     [&](std::size_t block, int) { visit(std::span<Row const>(blocks[block])); });
    }

    /// The rows, with their columns folded if there are too many for a quadratic cost.
    [[nodiscard]] Matrix<float> narrowed(std::span<Row const> rows) const {
        constexpr std::size_t most_columns = 256;
        Matrix<float> points(rows.size(), std::min(task_.points.columns(), most_columns));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            fold_into(points.row(i), task_.points.row(rows[i]));
        }
        return points;
    }

    [[nodiscard]] float total_variance(std::span<Row const> shuffled) const {
        constexpr float least = 1e-30F;
        auto const sample = gather(task_.points, thin_out(shuffled, 1024));
        auto const mean = mean_point(sample);
        float variance = least;
        for (std::size_t i = 0; i < sample.rows(); ++i) {
            variance += squared_distance(sample.row(i), mean) / static_cast<float>(sample.rows());
        }
        return variance;
    }

    float& loss(Loss kind, Row row, std::size_t target) {
        return losses_(row, static_cast<std::size_t>(kind) * sets_ + target % sets_);
    }

    /// A wrong class costs 1 and a right one 0. Another model of the kind may decide a close case
    /// the other way, so the step between them is smoothed.
    void add(Loss kind, std::span<Row const> rows, Points truth, Points predictions) {
        constexpr float step_width = 0.15F;  // of the leads' root mean square
        std::vector<float> errors(rows.size());
        for (std::size_t target = 0; target < outputs_.targets(); ++target) {
            float width = 1e-12F;
            for (std::size_t i = 0; i < rows.size(); ++i) {
                errors[i] = outputs_.error(target, truth.row(i), predictions.row(i));
                width += step_width * step_width * errors[i] * errors[i] /
                         static_cast<float>(rows.size());
            }
            for (std::size_t i = 0; i < rows.size(); ++i) {
                loss(kind, rows[i], target) +=
                    outputs_.has_classes(target)
                        ? (1 + errors[i] / std::sqrt(width + errors[i] * errors[i])) / 2
                        : errors[i];
            }
        }
    }

    void add_local_models(std::span<Row const> rows) {
        auto const truth = outputs_.of(rows);
        std::vector<std::int32_t> groups;
        for (std::size_t i = 0; i < rows.size() && !groups_.empty(); ++i) {
            groups.push_back(groups_[rows[i]]);
        }
        add(Loss::neighbours, rows, truth,
            predict_by_neighbours(gather(task_.points, rows), truth, groups));

        Matrix<float> forest(rows.size(), truth.columns());
        Matrix<float> tree_losses(rows.size(), outputs_.targets());
        auto const answer = [&](std::size_t i, std::span<float const> prediction) {
            for (std::size_t output = 0; output < prediction.size(); ++output) {
                forest(i, output) += prediction[output] / static_cast<float>(plan_.tree_rounds);
            }
            for (std::size_t target = 0; target < outputs_.targets(); ++target) {
                float const error = outputs_.error(target, truth.row(i), prediction);
                tree_losses(i, target) +=
                    outputs_.has_classes(target) ? static_cast<float>(error >= 0) : error;
            }
        };
        predict_by_trees(narrowed(rows), truth, groups, plan_.tree_rounds,
                         Random(derive_key(task_.seed, rows.size())), answer);
        add(Loss::forest, rows, truth, forest);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (std::size_t target = 0; target < outputs_.targets(); ++target) {
                loss(Loss::tree, rows[i], target) += tree_losses(i, target);
                loss(Loss::forest_squared, rows[i], target) +=
                    outputs_.squared_error(target, truth.row(i), forest.row(i));
            }
        }
    }

    void standardise(std::span<Row const> shuffled) {
        std::vector<double> sums(losses_.columns());
        std::vector<double> squares(losses_.columns());
        for (Row const row : shuffled) {
            for (std::size_t column = 0; column < sums.size(); ++column) {
                double const value = losses_(row, column);
                sums[column] += value;
                squares[column] += value * value;
            }
        }
        auto const rows = static_cast<double>(shuffled.size());
        for (std::size_t column = 0; column < sums.size(); ++column) {
            double const mean = sums[column] / rows;
            double const variance = squares[column] / rows - mean * mean;
            double const scale = variance > 1e-12 ? 1 / std::sqrt(variance) : 0;
            for (std::size_t row = 0; row < losses_.rows(); ++row) {
                losses_(row, column) = static_cast<float>((losses_(row, column) - mean) * scale);
            }
        }
    }

    SplitTask const& task_;
    Outputs const& outputs_;
    ModelPlan plan_;
    std::size_t sets_;  ///< Of columns, one for each of the first targets.
    std::vector<std::int32_t> groups_;
    Matrix<float> losses_;
};

}  // namespace

Matrix<float> measure_difficulty(Problem const& problem, Outputs const& outputs,
                                 std::span<Row const> shuffled, Execution const& execution) {
    return LossTable(problem, outputs).measure(shuffled, execution);
}

void fold_into(std::span<float> sums, std::span<float const> values) {
    for (std::size_t first = 0; first < values.size(); first += sums.size()) {
        std::size_t const count = std::min(sums.size(), values.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            bool const negated = first > 0 && mix_bits(first + i) % 2 == 1;
            sums[i] += negated ? -values[first + i] : values[first + i];
        }
    }
}

}  // namespace epitome::detail

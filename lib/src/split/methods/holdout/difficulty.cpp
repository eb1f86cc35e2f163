#include "split/methods/holdout/difficulty.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "geometry/folding.hpp"
#include "geometry/row_order.hpp"
#include "geometry/vectors.hpp"
#include "split/methods/holdout/models.hpp"
#include "split/methods/holdout/shuffle.hpp"
#include "split/methods/refined/cutting.hpp"

namespace epitome::detail {
namespace {

enum class Loss : std::uint8_t { ridge, neighbours, tree, forest, forest_squared };

constexpr std::size_t ridge_rows = 2048;

class LossTable {
public:
    LossTable(Problem const& problem, Outputs const& outputs)
        : problem_(problem),
          task_(problem.task()),
          outputs_(outputs),
          sets_(std::min<std::size_t>(outputs.targets(), 3)),
          folding_(task_.points.columns(), 256),
          budget_(std::size_t{1} << (task_.effort + 12)) {
        // Equal shares of C classes in both parts flatter a model, by about C / (2 √N) of a test
        // error's deviation. So many classes are balanced only on a long table.
        constexpr double few_classes = 5;
        constexpr double rows_per_squared_class = 40;
        std::size_t const rows = task_.points.rows();
        balanced_ = outputs.columns_up_to(static_cast<std::size_t>(
            std::max(few_classes, std::sqrt(static_cast<double>(rows) / rows_per_squared_class))));
        bool const is_long = rows * std::max<std::size_t>(1, task_.points.columns() / 32) > budget_;
        kinds_ = task_.points.columns() == 0 ? 0
                 : is_long                   ? 1
                                             : static_cast<std::size_t>(Loss::forest_squared) + 1;
        table_ = Matrix<float>(rows, kinds_ * sets_ + balanced_.size());
    }

    Matrix<float> measure() && {
        if (kinds_ > 1) {
            add_all_models();
        }
        std::vector<Row> all(task_.points.rows());
        std::iota(all.begin(), all.end(), 0);
        std::optional<Ridge> ridge;
        if (kinds_ == 1) {
            std::vector<Row> sample(std::min(ridge_rows, all.size()));
            std::ranges::generate(sample, [&, random = Random(all.size())]() mutable {
                return static_cast<Row>(random.below(all.size()));
            });
            ridge.emplace(narrowed(sample), outputs_.of(sample));
        }
        bool const is_narrow = folding_.width() == task_.points.columns();
        for_each_stretch(all, [&](std::span<Row const> rows) {
            auto const truth = outputs_.of(rows);
            if (ridge) {
                add(Loss::ridge, rows, truth,
                    ridge->predict(is_narrow ? slice(task_.points, rows[0], rows.size())
                                             : narrowed(rows).view()));
            }
            for (std::size_t j = 0; j < balanced_.size(); ++j) {
                for (std::size_t i = 0; i < rows.size(); ++i) {
                    table_(rows[i], kinds_ * sets_ + j) = truth(i, balanced_[j]);
                }
            }
        });
        return std::move(table_);
    }

private:
    template <class Visit>
    void for_each_stretch(std::span<Row const> rows, Visit const& visit) const {
        std::size_t const count = (rows.size() + ridge_rows - 1) / ridge_rows;
        parallel_for(count, stage_of(task_.execution, 0, 0), [&](std::size_t i, int /*thread*/) {
            std::size_t const first = i * rows.size() / count;
            visit(rows.subspan(first, (i + 1) * rows.size() / count - first));
        });
    }

    // Small tables get more work for each row. Each step of effort doubles what counts as small.
    void add_all_models() {
        Strata const none(task_.points, {});
        Units const rows(task_.points, none, {});
        // The rows of a group may share their key.
        std::vector keys(problem_.options().keys.begin(), problem_.options().keys.end());
        for (std::size_t row = 0; row < keys.size() && !problem_.units().are_rows(); ++row) {
            keys[row] = hash_row(task_.points.row(row), keys[row]);
        }
        auto order = keyed_order(rows, keys, derive_key(task_.seed, "models"));
        // A linear model is the same everywhere, so its blocks are random samples.
        for_each_stretch(order, [&](std::span<Row const> some) {
            auto const points = narrowed(some);
            auto const truth = outputs_.of(some);
            add(Loss::ridge, some, truth, Ridge(points, truth).predict(points, truth));
        });
        std::vector<std::int32_t> groups;
        if (!problem_.units().are_rows()) {
            Labels units(problem_.units().count());
            std::iota(units.begin(), units.end(), 0);
            groups = problem_.units().labels_of_rows(std::move(units));
        }
        auto const blocks =
            cut_into_blocks(rows, order, order.size() <= budget_ / 8 ? 4096 : 1024, task_.seed,
                            stage_of(task_.execution, 0, 0.1), [](Execution const&) {});
        std::size_t const trees =
            std::clamp<std::size_t>(budget_ / 2 / order.size(), 2, 4 * task_.effort);
        parallel_for(blocks.size(), stage_of(task_.execution, 0.1, 1), [&](std::size_t block, int) {
            add_local_models(blocks[block], groups, trees);
        });
    }

    /// The rows, with their columns folded if there are too many for a quadratic cost.
    [[nodiscard]] Matrix<float> narrowed(std::span<Row const> rows) const {
        Matrix<float> points(rows.size(), folding_.width());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            auto const point = task_.points.row(rows[i]);
            folding_.fold(points.row(i), [&](std::size_t j) { return point[j]; });
        }
        return points;
    }

    [[nodiscard]] std::size_t column_of(Loss kind, std::size_t target) const {
        return static_cast<std::size_t>(kind) * sets_ + target % sets_;
    }

    /// A wrong class costs 1 and a right one 0. Another model of the kind may decide a close case
    /// the other way, so the step between them is smoothed.
    void add(Loss kind, std::span<Row const> rows, Points truth, Points predictions) {
        constexpr float step_width = 0.15F;  // of the leads' root mean square
        AlignedVector<float> errors(padded(rows.size()));
        for (std::size_t target = 0; target < outputs_.targets(); ++target) {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                errors[i] = outputs_.error(target, truth.row(i), predictions.row(i));
            }
            if (outputs_.has_classes(target)) {
                float const width = 1e-12F + step_width * step_width * dot(errors, errors) /
                                                 static_cast<float>(rows.size());
                for (float& error : std::span(errors).first(rows.size())) {
                    error = (1 + error / std::sqrt(width + error * error)) / 2;
                }
            }
            auto const losses = table_.values().subspan(column_of(kind, target));
            for (std::size_t i = 0; i < rows.size(); ++i) {
                losses[rows[i] * table_.columns()] += errors[i];
            }
        }
    }

    void add_local_models(std::span<Row const> rows, std::span<std::int32_t const> all_groups,
                          std::size_t trees) {
        auto const truth = outputs_.of(rows);
        std::vector<std::int32_t> groups;
        for (std::size_t i = 0; i < rows.size() && !all_groups.empty(); ++i) {
            groups.push_back(all_groups[rows[i]]);
        }
        add(Loss::neighbours, rows, truth,
            predict_by_neighbours(gather(task_.points, rows), truth, groups));

        Matrix<float> forest(rows.size(), truth.columns());
        Matrix<float> tree_losses(rows.size(), outputs_.targets());
        auto const answer = [&](std::size_t i, std::span<float const> prediction) {
            for (std::size_t output = 0; output < prediction.size(); ++output) {
                forest(i, output) += prediction[output] / static_cast<float>(trees);
            }
            for (std::size_t target = 0; target < outputs_.targets(); ++target) {
                float const error = outputs_.error(target, truth.row(i), prediction);
                tree_losses(i, target) +=
                    outputs_.has_classes(target) ? static_cast<float>(error >= 0) : error;
            }
        };
        predict_by_trees(narrowed(rows), truth, groups, trees,
                         Random(derive_key(task_.seed, rows.size())), answer);
        add(Loss::forest, rows, truth, forest);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (std::size_t target = 0; target < outputs_.targets(); ++target) {
                table_(rows[i], column_of(Loss::tree, target)) += tree_losses(i, target);
                table_(rows[i], column_of(Loss::forest_squared, target)) +=
                    outputs_.squared_error(target, truth.row(i), forest.row(i));
            }
        }
    }

    Problem const& problem_;
    SplitTask const& task_;
    Outputs const& outputs_;
    std::size_t sets_;  ///< Of columns, one for each of the first targets.
    Folding folding_;
    std::size_t budget_;  ///< The most rows of a table that is not long.
    std::size_t kinds_ = 0;
    std::vector<std::size_t> balanced_;  ///< Of the outputs.
    Matrix<float> table_;
};

}  // namespace

Matrix<float> measure_difficulty(Problem const& problem, Outputs const& outputs) {
    return LossTable(problem, outputs).measure();
}

}  // namespace epitome::detail

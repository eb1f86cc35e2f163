#include "score/validation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/error.hpp"
#include "geometry/distances.hpp"
#include "geometry/point_checks.hpp"
#include "geometry/vectors.hpp"

namespace epitome {
namespace {

using namespace detail;

/// The indices of the `count` least values, least first.
std::vector<std::size_t> least_indices(std::span<float const> values, std::size_t count) {
    std::vector<std::size_t> least;
    float bound = std::numeric_limits<float>::infinity();
    for (auto i = first_below(values, 0, bound); i < values.size();
         i = first_below(values, i + 1, bound)) {
        auto const value_at = [&](std::size_t index) { return values[index]; };
        least.insert(std::ranges::upper_bound(least, values[i], {}, value_at), i);
        if (least.size() >= count) {
            least.resize(count);
            bound = values[least.back()];
        }
    }
    return least;
}

double error_of_answer(std::span<double const> nearest_first, double truth, bool classes) {
    if (classes) {
        auto const votes = [&](double target) { return std::ranges::count(nearest_first, target); };
        return *std::ranges::max_element(nearest_first, {}, votes) == truth ? 0 : 1;
    }
    double const mean = std::accumulate(nearest_first.begin(), nearest_first.end(), 0.0) /
                        static_cast<double>(nearest_first.size());
    return (mean - truth) * (mean - truth);
}

/// Both lists of rows rise. No row counts as its own neighbour.
double mean_error(Points features, Target const& target, std::span<Row const> training,
                  std::span<Row const> tested, ModelOptions const& options) {
    constexpr std::size_t queries_per_task = 8;
    PointBlock const block(gather(features, training));
    auto const stride = block.padded_size();
    std::vector tiles(thread_count(options.execution),
                      AlignedVector<float>(queries_per_task * stride));
    std::vector<double> errors(tested.size());
    auto const tasks = (tested.size() + queries_per_task - 1) / queries_per_task;
    parallel_for(tasks, options.execution, [&](std::size_t task, int thread) {
        auto const first = task * queries_per_task;
        auto const rows = tested.subspan(first, std::min(queries_per_task, tested.size() - first));
        squared_distances(gather(features, rows), block, tiles[thread]);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            auto const to_training = std::span(tiles[thread]).subspan(i * stride, training.size());
            std::vector<double> answers;
            for (auto const index : least_indices(to_training, options.neighbours + 1)) {
                if (training[index] != rows[i] && answers.size() < options.neighbours) {
                    answers.push_back(target.values[training[index]]);
                }
            }
            errors[first + i] =
                error_of_answer(answers, target.values[rows[i]], target.has_classes);
        }
    });
    return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
}

void check_table(Points features, std::span<double const> targets) {
    check_points(features);
    if (targets.size() != features.rows() ||
        !std::ranges::all_of(targets, [](double target) { return std::isfinite(target); })) {
        throw InputError("there must be one finite target for each row");
    }
}

}  // namespace

void check_knn(std::size_t rows, std::size_t held_out, ModelOptions const& options) {
    if (rows > max_knn_rows) {
        throw InputError(fmt::format("the k-NN error takes at most {} rows, and the table has {}",
                                     max_knn_rows, rows));
    }
    auto const training = rows - std::min(rows, held_out);
    if (options.neighbours == 0 || options.neighbours > std::min(training, max_knn_neighbours)) {
        throw InputError(fmt::format(
            "neighbours must be from 1 to {}, and at most the {} rows left for training",
            max_knn_neighbours, training));
    }
}

HeldOut::HeldOut(Points features, Target const& target, LabelsView labels, Part held_out) {
    check_table(features, target.values);
    for (Row row = 0; row < labels.size(); ++row) {
        (labels[row] == held_out ? tested : training).push_back(row);
    }
    if (labels.size() != features.rows() || tested.empty() || training.empty()) {
        throw InputError(
            "a model needs a label for each row, and rows both to train and to test on");
    }
}

double knn_validation_error(Points features, Target const& target, LabelsView labels, Part held_out,
                            ModelOptions const& options) {
    auto const [training, tested] = HeldOut(features, target, labels, held_out);
    check_knn(features.rows(), tested.size(), options);
    return mean_error(features, target, training, tested, options);
}

double knn_leave_one_out_error(Points features, Target const& target, ModelOptions const& options) {
    check_knn(features.rows(), 1, options);
    check_table(features, target.values);
    std::vector<Row> rows(features.rows());
    std::iota(rows.begin(), rows.end(), 0);
    return mean_error(features, target, rows, rows, options);
}

}  // namespace epitome

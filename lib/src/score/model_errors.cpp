#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "geometry/cholesky.hpp"
#include "score/validation.hpp"

namespace epitome {
namespace {

using detail::Row;

/// A row's target is a vector that is 0 but for one entry: a number
/// in a vector of length 1, or a 1 at its class.
struct Lesson : HeldOut {
    Lesson(Points features, Target const& target, LabelsView labels, Part held_out)
        : HeldOut(features, target, labels, held_out),
          has_classes(target.has_classes),
          values(target.values.begin(), target.values.end()),
          places(values.size()) {
        std::map<double, std::size_t> classes;
        for (Row row = 0; row < values.size() && has_classes; ++row) {
            places[row] =
                classes.try_emplace(std::exchange(values[row], 1), classes.size()).first->second;
        }
        width = std::max<std::size_t>(classes.size(), 1);
        if (width > max_model_classes) {
            throw InputError(
                fmt::format("a model takes at most {} classes, not {}", max_model_classes, width));
        }
    }

    [[nodiscard]] std::vector<double> sum(std::span<Row const> rows) const {
        std::vector<double> sums(width);
        for (Row const row : rows) {
            sums[places[row]] += values[row];
        }
        return sums;
    }

    [[nodiscard]] std::vector<double> mean(std::span<Row const> rows) const {
        auto means = sum(rows);
        for (double& value : means) {
            value /= static_cast<double>(rows.size());
        }
        return means;
    }

    [[nodiscard]] double loss(Row row, std::span<double const> prediction) const {
        if (has_classes) {
            return std::cmp_equal(std::ranges::max_element(prediction) - prediction.begin(),
                                  places[row])
                       ? 0
                       : 1;
        }
        return (prediction[0] - values[row]) * (prediction[0] - values[row]);
    }

    bool has_classes;
    std::vector<double> values;
    std::vector<std::size_t> places;
    std::size_t width = 1;
};

struct TreeCut {
    std::size_t column = 0;
    double threshold = 0;
    double gain = 0;
};

/// For both criteria, a side's merit is the squared length of its summed targets over its size.
TreeCut best_tree_cut(Points features, Lesson const& lesson, std::span<Row const> rows) {
    constexpr std::size_t least_leaf = 5;
    auto const total = lesson.sum(rows);
    double const total_square = std::inner_product(total.begin(), total.end(), total.begin(), 0.0);
    auto const size = static_cast<double>(rows.size());
    TreeCut best;
    std::vector<std::pair<float, Row>> sorted(rows.size());
    for (std::size_t column = 0; column < features.columns() && rows.size() >= 2 * least_leaf;
         ++column) {
        std::ranges::transform(rows, sorted.begin(),
                               [&](Row row) { return std::pair(features(row, column), row); });
        std::sort(sorted.begin(), sorted.end());
        std::vector<double> left(lesson.width);
        double left_square = 0;
        double right_square = total_square;
        for (std::size_t count = 1; count + least_leaf <= rows.size(); ++count) {
            auto const [height, row] = sorted[count - 1];
            double const value = lesson.values[row];
            std::size_t const place = lesson.places[row];
            left_square += value * (value + 2 * left[place]);
            right_square += value * (value - 2 * (total[place] - left[place]));
            left[place] += value;
            auto const on_left = static_cast<double>(count);
            double const gain =
                left_square / on_left + right_square / (size - on_left) - total_square / size;
            if (count >= least_leaf && height < sorted[count].first && gain > best.gain + 1e-9) {
                best = {column, (double{height} + sorted[count].first) / 2, gain};
            }
        }
    }
    return best;
}

}  // namespace

double linear_validation_error(Points features, Target const& target, LabelsView labels,
                               Part held_out, ModelOptions const& /*options*/) {
    constexpr double penalty = 10;
    std::size_t const columns = features.columns();
    if (columns > max_linear_columns) {
        throw InputError(fmt::format("the linear model takes at most {} columns, not {}",
                                     max_linear_columns, columns));
    }
    Lesson const lesson(features, target, labels, held_out);
    auto const centre = detail::mean_point(detail::gather(features, lesson.training));
    auto const intercepts = lesson.mean(lesson.training);
    Matrix<double> system(columns, columns);
    Matrix<double> weights(lesson.width, columns);
    for (std::size_t i = 0; i < columns; ++i) {
        system(i, i) = penalty;
    }
    for (Row const row : lesson.training) {
        for (std::size_t i = 0; i < columns; ++i) {
            double const value = double{features(row, i)} - centre[i];
            for (std::size_t j = 0; j < columns; ++j) {
                system(i, j) += value * (double{features(row, j)} - centre[j]);
            }
            weights(lesson.places[row], i) += value * lesson.values[row];
        }
    }
    detail::Cholesky const factor(columns, system);
    for (std::size_t place = 0; place < lesson.width; ++place) {
        factor.solve(weights.row(place));
    }
    double total = 0;
    for (Row const row : lesson.tested) {
        auto prediction = intercepts;
        for (std::size_t i = 0; i < columns; ++i) {
            for (std::size_t place = 0; place < lesson.width; ++place) {
                prediction[place] += (double{features(row, i)} - centre[i]) * weights(place, i);
            }
        }
        total += lesson.loss(row, prediction);
    }
    return total / static_cast<double>(lesson.tested.size());
}

double tree_validation_error(Points features, Target const& target, LabelsView labels,
                             Part held_out, ModelOptions const& /*options*/) {
    Lesson lesson(features, target, labels, held_out);
    double total = 0;
    // Each node has its training rows and its tested rows.
    std::vector<std::pair<std::span<Row>, std::span<Row>>> nodes = {
        {lesson.training, lesson.tested}};
    while (!nodes.empty()) {
        auto const [training, tested] = nodes.back();
        nodes.pop_back();
        auto const cut = tested.empty() ? TreeCut() : best_tree_cut(features, lesson, training);
        if (cut.gain == 0) {
            auto const prediction = lesson.mean(training);
            for (Row const row : tested) {
                total += lesson.loss(row, prediction);
            }
            continue;
        }
        auto const count_left = [&](std::span<Row> rows) {
            return rows.size() - std::ranges::stable_partition(rows, [&](Row row) {
                                     return features(row, cut.column) <= cut.threshold;
                                 }).size();
        };
        std::size_t const trained_left = count_left(training);
        std::size_t const tested_left = count_left(tested);
        nodes.emplace_back(training.first(trained_left), tested.first(tested_left));
        nodes.emplace_back(training.subspan(trained_left), tested.subspan(tested_left));
    }
    return total / static_cast<double>(lesson.tested.size());
}

}  // namespace epitome

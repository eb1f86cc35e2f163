#include "workloads/split_models.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "score/model_errors.hpp"
#include "score/validation.hpp"

namespace epitome::experiments {
namespace {

using ErrorOfModel = double (*)(Points, Target const&, LabelsView, Part, KnnOptions const&);

struct Model {
    std::string_view name;
    ErrorOfModel error;

    [[nodiscard]] std::string error_name() const { return std::string(name) + "_error"; }
    [[nodiscard]] std::string miss_name() const { return std::string(name) + "_miss"; }
};

template <auto error>
double without_options(Points points, Target const& target, LabelsView labels, Part held_out,
                       KnnOptions const& /*options*/) {
    return error(points, target, labels, held_out);
}

double knn_model_error(Points points, Target const& target, LabelsView labels, Part held_out,
                       KnnOptions const& options) {
    return knn_validation_error(points, target.values, labels, held_out, options);
}

constexpr std::array models = {Model{"knn", knn_model_error},
                               Model{"linear", without_options<linear_validation_error>},
                               Model{"tree", without_options<tree_validation_error>}};

bool lists_measure(Settings const& settings, std::string_view measure) {
    return std::ranges::count(settings.names("measures"), measure) > 0;
}

bool asks_for_model(Settings const& settings, Model const& model) {
    return lists_measure(settings, model.error_name()) ||
           lists_measure(settings, model.miss_name()) ||
           (model.name == "knn" && lists_measure(settings, "knn_error_gap"));
}

/// Folds take turns at being held out. Of other parts, only the last is.
std::size_t first_held_out(Settings const& method, std::size_t parts) {
    return method.has("folds") ? 0 : parts - 1;
}

/// The error on the table's fresh rows, of the model that is trained without part `held_out`.
double fresh_error(Model const& model, SplitTable const& table, LabelsView labels, Part held_out,
                   KnnOptions const& options) {
    std::vector<float> values(table.fresh_points.values().begin(),
                              table.fresh_points.values().end());
    auto targets = table.fresh_targets;
    Labels is_fresh(targets.size(), 1);
    for (std::size_t row = 0; row < labels.size(); ++row) {
        if (labels[row] != held_out) {
            values.insert(values.end(), table.points.row(row).begin(), table.points.row(row).end());
            targets.push_back(table.facts.targets[row]);
            is_fresh.push_back(0);
        }
    }
    auto const points =
        predictors_of(table, {values.data(), targets.size(), table.points.columns()});
    return model.error(points, {targets, options.classes}, is_fresh, 1, options);
}

}  // namespace

std::vector<std::string> model_figure_names() {
    std::vector<std::string> names = {"knn_error_gap"};
    for (Model const& model : models) {
        names.insert(names.end(), {model.error_name(), model.miss_name()});
    }
    return names;
}

void check_model_figures(Settings const& method, RowFacts const& facts,
                         std::span<std::size_t const> sizes) {
    for (Model const& model : models) {
        if (!asks_for_model(method, model)) {
            continue;
        }
        if (facts.targets.empty()) {
            method.reject("measures",
                          "a model's error needs instances from 'files' with a 'target', or from "
                          "the generator regression or classification");
        }
        bool const needs_fresh = lists_measure(method, model.miss_name());
        if (needs_fresh && facts.fresh_rows == 0) {
            method.reject("measures", model.miss_name() +
                                          " needs rows that are not in the instance: give an 'n' "
                                          "below the file's rows");
        }
        if (model.name == "knn") {
            KnnOptions const options = {static_cast<std::size_t>(method.integer("neighbours"))};
            auto const held = std::ranges::max(sizes.subspan(first_held_out(method, sizes.size())));
            std::size_t const fresh = needs_fresh ? facts.fresh_rows : 0;
            check_knn(facts.rows + fresh, held + fresh, options);
        }
    }
}

Matrix<float> predictors_of(SplitTable const& table, Points points) {
    Matrix<float> predictors(points.rows(), table.predictors.size());
    for (std::size_t row = 0; row < predictors.rows(); ++row) {
        std::ranges::transform(table.predictors, predictors.row(row).begin(),
                               [&](std::size_t column) { return points(row, column); });
    }
    return predictors;
}

std::map<std::string, double> ModelJudge::figures(Settings const& method, LabelsView labels,
                                                  Execution const& execution) {
    Target const target = {table_.facts.targets, table_.facts.targets_are_classes};
    KnnOptions const options{static_cast<std::size_t>(method.integer("neighbours")),
                             target.has_classes, execution};
    Part const parts = std::ranges::max(labels) + 1;
    std::map<std::string, double> figures;
    for (Model const& model : models) {
        if (!asks_for_model(method, model)) {
            continue;
        }
        auto const predictors = predictors_of(table_, table_.points);
        double total = 0;
        double fresh_total = 0;
        double tested = 0;
        for (auto part = static_cast<Part>(first_held_out(method, parts)); part < parts; ++part) {
            auto const size = static_cast<double>(std::ranges::count(labels, part));
            total += size * model.error(predictors, target, labels, part, options);
            if (lists_measure(method, model.miss_name())) {
                fresh_total += size * fresh_error(model, table_, labels, part, options);
            }
            tested += size;
        }
        figures[model.error_name()] = total / tested;
        figures[model.miss_name()] = (total - fresh_total) / tested;
    }
    if (lists_measure(method, "knn_error_gap")) {
        if (!whole_table_errors_.contains(options.neighbours)) {
            whole_table_errors_[options.neighbours] = knn_leave_one_out_error(
                predictors_of(table_, table_.points), target.values, options);
        }
        figures["knn_error_gap"] = figures["knn_error"] - whole_table_errors_[options.neighbours];
    }
    return figures;
}

}  // namespace epitome::experiments

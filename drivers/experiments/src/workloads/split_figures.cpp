#include "workloads/split_figures.hpp"

#include <algorithm>
#include <array>

#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"
#include "score/coded_score.hpp"
#include "score/validation.hpp"

namespace epitome::experiments {
namespace {

constexpr auto error_suffix = "_standard_error";

struct Model {
    std::string name;
    double (*error)(Points, Target const&, LabelsView, Part, ModelOptions const&);
};

std::vector<Model> models() {
    return {{"knn", knn_validation_error},
            {"linear", linear_validation_error},
            {"tree", tree_validation_error}};
}

std::vector<Model> models_asked_for(Settings const& method) {
    auto asked = models();
    std::erase_if(asked, [&](Model const& model) {
        return std::ranges::none_of(std::array{"_error", "_miss", "_error_gap"}, [&](auto figure) {
            return method.lists("measures", model.name + figure);
        });
    });
    return asked;
}

/// The measures asked for that `score` knows.
std::vector<std::string> scored_measures(Settings const& settings) {
    auto names = measure_names();
    std::erase_if(names, [&](auto const& name) { return !settings.lists("measures", name); });
    return names;
}

/// Folds take turns at being held out. Of other parts, only the last is.
std::size_t first_held_out(Settings const& method, std::size_t parts) {
    return method.has("folds") ? 0 : parts - 1;
}

/// The points without the target's columns.
Matrix<float> predictors_of(SplitTable const& table, Points points) {
    Matrix<float> predictors(points.rows(), table.predictors.size());
    for (std::size_t row = 0; row < predictors.rows(); ++row) {
        std::ranges::transform(table.predictors, predictors.row(row).begin(),
                               [&](std::size_t column) { return points(row, column); });
    }
    return predictors;
}

/// The error on the table's fresh rows, of the model that is trained without part `held_out`.
double fresh_error(Model const& model, SplitTable const& table, LabelsView labels, Part held_out,
                   ModelOptions const& options) {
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
    return model.error(points, {targets, table.facts.targets_are_classes}, is_fresh, 1, options);
}

void add_model_figures(SplitTable& table, Settings const& method, LabelsView labels,
                       Execution const& execution, SplitFigures& figures) {
    Target const target = {table.facts.targets, table.facts.targets_are_classes};
    ModelOptions const options{static_cast<std::size_t>(method.integer("neighbours")), execution};
    Part const parts = std::ranges::max(labels) + 1;
    for (Model const& model : models_asked_for(method)) {
        auto const predictors = predictors_of(table, table.points);
        double total = 0;
        double fresh_total = 0;
        double tested = 0;
        for (auto part = static_cast<Part>(first_held_out(method, parts)); part < parts; ++part) {
            auto const size = static_cast<double>(std::ranges::count(labels, part));
            total += size * model.error(predictors, target, labels, part, options);
            if (method.lists("measures", model.name + "_miss")) {
                fresh_total += size * fresh_error(model, table, labels, part, options);
            }
            tested += size;
        }
        figures[model.name + "_error"] = total / tested;
        figures[model.name + "_miss"] = (total - fresh_total) / tested;
    }
    if (method.lists("measures", "knn_error_gap")) {
        if (!table.whole_errors.contains(options.neighbours)) {
            table.whole_errors[options.neighbours] =
                knn_leave_one_out_error(predictors_of(table, table.points), target, options);
        }
        figures["knn_error_gap"] = figures["knn_error"] - table.whole_errors[options.neighbours];
    }
}

}  // namespace

Keys split_figure_keys() {
    auto choices = measure_names();
    choices.insert(choices.end(), {"size_error", "crossing_copies", "knn_error_gap"});
    for (Model const& model : models()) {
        choices.insert(choices.end(), {model.name + "_error", model.name + "_miss"});
    }
    return {
        {"neighbours", Scope::method, Type::integer, "5", 1, max_knn_neighbours},
        {.name = "measures",
         .scope = Scope::run,
         .type = Type::names,
         .fallback = "[energy_ratio, mean_gap]",
         .choices = choices,
         .only_selects_figures = true},
        {"exact", Scope::run, Type::flag, "false"},
        {.name = "standard_errors",
         .scope = Scope::run,
         .type = Type::flag,
         .fallback = "false",
         .only_selects_figures = true},
    };
}

std::vector<std::string> split_figure_names(Settings const& run) {
    auto names = run.names("measures");
    if (run.flag("standard_errors")) {
        std::ranges::transform(scored_measures(run), std::back_inserter(names),
                               [](auto const& name) { return name + error_suffix; });
    }
    return names;
}

void check_split_figures(Settings const& method, RowFacts const& facts,
                         std::span<std::size_t const> sizes) {
    check_score(sizes.size(), {.measures = scored_measures(method)});
    for (Model const& model : models_asked_for(method)) {
        if (facts.targets.empty()) {
            method.reject("measures",
                          "a model's error needs instances from 'files' with a 'target', or from "
                          "the generator regression or classification");
        }
        bool const needs_fresh = method.lists("measures", model.name + "_miss");
        if (needs_fresh && facts.fresh_rows == 0) {
            method.reject("measures",
                          model.name +
                              "_miss needs rows that are not in the instance: give an 'n' "
                              "below the file's rows");
        }
        if (model.name == "knn") {
            ModelOptions const options = {static_cast<std::size_t>(method.integer("neighbours"))};
            auto const held = std::ranges::max(sizes.subspan(first_held_out(method, sizes.size())));
            std::size_t const fresh = needs_fresh ? facts.fresh_rows : 0;
            check_knn(facts.rows + fresh, held + fresh, options);
        }
    }
}

std::optional<SplitFigures> split_figures(SplitTable& table, Settings const& method,
                                          LabelsView labels, std::uint64_t seed,
                                          Execution const& execution) {
    SplitFigures figures;
    ScoreOptions const options{.measures = scored_measures(method),
                               .exact = method.flag("exact"),
                               .seed = seed,
                               .execution = execution};
    auto const scored = table.levels.empty() || models_asked_for(method).empty()
                            ? detail::coded_score(table.points, table.levels, labels, options)
                            : std::nullopt;
    if (!scored) {
        return std::nullopt;
    }
    for (auto const& measurement : scored->measurements) {
        figures[measurement.name] = measurement.value;
        figures[measurement.name + error_suffix] = measurement.standard_error;
    }
    if (method.lists("measures", "crossing_copies")) {
        figures["crossing_copies"] =
            static_cast<double>(count_crossing_copies(table.points, labels, execution));
    }
    add_model_figures(table, method, labels, execution, figures);
    return figures;
}

}  // namespace epitome::experiments

#include "workloads/split_figures.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"
#include "epitome/split/validation.hpp"

namespace epitome::experiments {
namespace {

constexpr auto error_suffix = "_standard_error";

bool asks_for(Settings const& settings, std::string_view measure) {
    return std::ranges::count(settings.names("measures"), measure) > 0;
}

bool asks_for_model(Settings const& settings) {
    return asks_for(settings, "knn_error") || asks_for(settings, "knn_error_gap");
}

/// The measures asked for that `score` knows.
std::vector<std::string> scored_measures(Settings const& settings) {
    auto names = measure_names();
    std::erase_if(names, [&](auto const& name) { return !asks_for(settings, name); });
    return names;
}

/// Folds take turns at being held out. Of other parts, only the last is.
std::size_t first_held_out(Settings const& method, std::size_t parts) {
    return method.has("folds") ? 0 : parts - 1;
}

double largest_difference(std::span<std::size_t const> a, std::span<std::size_t const> b) {
    std::size_t largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        largest = std::max(largest, std::max(a[i], b[i]) - std::min(a[i], b[i]));
    }
    return static_cast<double>(largest);
}

Matrix<float> predictors_of(SplitTable const& table) {
    Matrix<float> predictors(table.points.rows(), table.predictors.size());
    for (std::size_t row = 0; row < predictors.rows(); ++row) {
        std::ranges::transform(table.predictors, predictors.row(row).begin(),
                               [&](std::size_t column) { return table.points(row, column); });
    }
    return predictors;
}

}  // namespace

std::vector<Key> split_figure_keys() {
    auto choices = measure_names();
    choices.insert(choices.end(), {"size_error", "crossing_copies", "knn_error", "knn_error_gap"});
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
                         std::vector<std::size_t> const& sizes) {
    check_score(sizes.size(), {.measures = scored_measures(method)});
    if (!asks_for_model(method)) {
        return;
    }
    if (facts.targets.empty()) {
        method.reject("measures", "the k-NN error needs instances from 'files' with a 'target'");
    }
    auto const held_out = std::span(sizes).subspan(first_held_out(method, sizes.size()));
    check_knn(facts.rows, std::ranges::max(held_out),
              {.neighbours = static_cast<std::size_t>(method.integer("neighbours"))});
}

std::vector<double> SplitJudge::figures(Settings const& method, LabelsView labels,
                                        std::span<std::size_t const> asked_sizes,
                                        Execution const& execution) {
    std::vector<std::size_t> sizes(asked_sizes.size());
    for (Part const part : labels) {
        ++sizes[part];
    }
    std::map<std::string, double> by_name = {
        {"size_error", largest_difference(sizes, asked_sizes)}};
    ScoreOptions const options{.measures = scored_measures(method),
                               .exact = method.flag("exact"),
                               .seed = seed_,
                               .execution = execution};
    for (auto const& measurement : score(table_.points, labels, options).measurements) {
        by_name[measurement.name] = measurement.value;
        by_name[measurement.name + error_suffix] = measurement.standard_error;
    }
    if (asks_for(method, "crossing_copies")) {
        by_name["crossing_copies"] =
            static_cast<double>(count_crossing_copies(table_.points, labels, execution));
    }
    if (asks_for_model(method)) {
        by_name.merge(model_errors(method, labels, execution));
    }
    std::vector<double> figures;
    std::ranges::transform(split_figure_names(method), std::back_inserter(figures),
                           [&](auto const& name) { return by_name.at(name); });
    return figures;
}

std::map<std::string, double> SplitJudge::model_errors(Settings const& method, LabelsView labels,
                                                       Execution const& execution) {
    auto const predictors = predictors_of(table_);
    auto const& targets = table_.facts.targets;
    KnnOptions const model{static_cast<std::size_t>(method.integer("neighbours")),
                           table_.facts.targets_are_classes, execution};
    double total = 0;
    double tested = 0;
    Part const parts = std::ranges::max(labels) + 1;
    for (auto part = static_cast<Part>(first_held_out(method, parts)); part < parts; ++part) {
        auto const size = static_cast<double>(std::ranges::count(labels, part));
        total += size * knn_validation_error(predictors, targets, labels, part, model);
        tested += size;
    }
    std::map<std::string, double> errors = {{"knn_error", total / tested}};
    if (asks_for(method, "knn_error_gap")) {
        if (!whole_table_errors_.contains(model.neighbours)) {
            whole_table_errors_.emplace(model.neighbours,
                                        knn_leave_one_out_error(predictors, targets, model));
        }
        errors["knn_error_gap"] = total / tested - whole_table_errors_.at(model.neighbours);
    }
    return errors;
}

}  // namespace epitome::experiments

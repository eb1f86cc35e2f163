#include "workloads/split_figures.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"
#include "score/validation.hpp"

namespace epitome::experiments {
namespace {

constexpr auto error_suffix = "_standard_error";

bool asks_for(Settings const& settings, std::string_view measure) {
    return std::ranges::count(settings.names("measures"), measure) > 0;
}

/// The measures asked for that `score` knows.
std::vector<std::string> scored_measures(Settings const& settings) {
    auto names = measure_names();
    std::erase_if(names, [&](auto const& name) { return !asks_for(settings, name); });
    return names;
}

}  // namespace

double largest_difference(std::span<std::size_t const> a, std::span<std::size_t const> b) {
    std::size_t largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        largest = std::max(largest, std::max(a[i], b[i]) - std::min(a[i], b[i]));
    }
    return static_cast<double>(largest);
}

std::vector<Key> split_figure_keys() {
    auto choices = measure_names();
    choices.insert(choices.end(), {"size_error", "crossing_copies"});
    std::ranges::move(model_figure_names(), std::back_inserter(choices));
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
    check_model_figures(method, facts, sizes);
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
    by_name.merge(models_.figures(method, labels, execution));
    std::vector<double> figures;
    std::ranges::transform(split_figure_names(method), std::back_inserter(figures),
                           [&](auto const& name) { return by_name.at(name); });
    return figures;
}

}  // namespace epitome::experiments

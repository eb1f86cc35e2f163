#include "median_summary.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace epitome::cli {
namespace {

using Row = std::vector<std::string>;

std::string figure(double value) {
    return value == std::floor(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

/// Whole numbers without a fraction, so that they stay integers for those who parse them.
Json json_figure(double value) {
    constexpr double largest_exact = 0x1p53;
    bool const is_whole = value == std::floor(value) && std::abs(value) < largest_exact;
    return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

double weight_of(NumberedProblem const& problem, std::size_t k) {
    return static_cast<double>(problem.inputs.weights()[k]) /
           static_cast<double>(problem.weight_scale);
}

std::size_t certain_pairs_of(MedianResult const& result) {
    return std::count(result.certain.begin(), result.certain.end(), true);
}

/// All inputs in order or, of many, those farthest from the median.
std::vector<std::size_t> inputs_to_show(MedianResult const& result) {
    constexpr std::size_t most_shown = 50;
    constexpr std::size_t farthest_shown = 10;
    std::vector<std::size_t> shown(result.distances.size());
    std::iota(shown.begin(), shown.end(), 0);
    if (shown.size() > most_shown) {
        std::ranges::stable_sort(shown, {}, [&](std::size_t k) { return -result.distances[k]; });
        shown.resize(farthest_shown);
    }
    return shown;
}

/// The length of the folder that all the inputs' names start with.
std::size_t shared_folder_length(std::vector<InputOrigin> const& origins) {
    std::string_view shared = origins.front().name;
    for (auto const& origin : origins) {
        shared = {shared.begin(), std::ranges::mismatch(shared, origin.name).in1};
    }
    return shared.rfind('/') + 1;
}

Row with_accuracy(Row row, std::optional<Accuracy> const& accuracy) {
    if (accuracy) {
        for (double const score : {accuracy->precision, accuracy->recall, accuracy->f1}) {
            row.push_back(fmt::format("{:.4f}", score));
        }
    }
    return row;
}

void say_table(MedianSummary const& summary) {
    auto const& [problem, options, result, report, warnings, read_seconds] = summary;
    std::vector<Row> rows = {{"input", "weight", "pairs", "dropped", "not =", "distance"}};
    if (problem.reference) {
        rows.front().insert(rows.front().end(), {"precision", "recall", "F1"});
    }
    auto const shown = inputs_to_show(result);
    auto const folder = shared_folder_length(problem.origins);
    for (auto const k : shown) {
        auto const& origin = problem.origins[k];
        rows.push_back(
            with_accuracy({origin.name.substr(folder), figure(weight_of(problem, k)),
                           std::to_string(report.inputs[k].pairs), std::to_string(origin.dropped()),
                           std::to_string(origin.other_relations), figure(result.distances[k])},
                          report.inputs[k].accuracy));
    }
    rows.push_back(with_accuracy({"median", "", std::to_string(report.median.pairs), "", "", ""},
                                 report.median.accuracy));
    if (shown.size() < problem.origins.size()) {
        say(fmt::format("The {} of {} inputs that lie farthest from the median (--json lists all):",
                        shown.size(), problem.origins.size()));
    }
    for (auto const& line : aligned(rows)) {
        say(line);
    }
}

std::string verdict(MedianOptions const& options, MedianResult const& result) {
    if (options.min_votes) {
        return fmt::format(
            "with {} or more votes a pair{} (the least SOD is {})", *options.min_votes,
            result.optimal ? ", proved optimal for that rule" : "", figure(result.lower_bound));
    }
    if (result.optimal) {
        return "proved optimal";
    }
    return fmt::format("and no SOD is below {}", figure(result.lower_bound));
}

void add_accuracy(Json& json, std::optional<Accuracy> const& accuracy) {
    if (accuracy) {
        json["precision"] = accuracy->precision;
        json["recall"] = accuracy->recall;
        json["f1"] = accuracy->f1;
    }
}

Json input_as_json(MedianSummary const& summary, std::size_t k) {
    auto const& origin = summary.problem.origins[k];
    Json json = {{"name", origin.name},
                 {"weight", json_figure(weight_of(summary.problem, k))},
                 {"pairs", summary.report.inputs[k].pairs},
                 {"dropped_pairs", origin.dropped()},
                 {"repeated_pairs", origin.repeated},
                 {"other_relations", origin.other_relations},
                 {"distance", json_figure(summary.result.distances[k])}};
    add_accuracy(json, summary.report.inputs[k].accuracy);
    return json;
}

}  // namespace

void say_summary(MedianSummary const& summary) {
    auto const& [problem, options, result, report, warnings, read_seconds] = summary;
    say_table(summary);
    say(fmt::format("{} inputs, {} pairs dropped to make them one-to-one.{}", report.input_count,
                    report.dropped_pairs,
                    problem.base ? fmt::format(" Elements count from {}.", *problem.base) : ""));
    say(fmt::format("The median has {} pairs, {} of them certain.", report.median.pairs,
                    certain_pairs_of(result)));
    say(fmt::format("SOD {} under {} by {}, {}. The best input has {}.", figure(result.sod),
                    options.distance, result.method, verdict(options, result),
                    figure(result.set_median_sod)));
    say(fmt::format("Read in {:.3f} s, solved in {:.3f} s.", read_seconds, result.seconds));
}

Json summary_as_json(MedianSummary const& summary) {
    auto const& [problem, options, result, report, warnings, read_seconds] = summary;
    Json json = {{"inputs", report.input_count},
                 {"pairs", report.median.pairs},
                 {"certain_pairs", certain_pairs_of(result)},
                 {"sod", json_figure(result.sod)},
                 {"lower_bound", json_figure(result.lower_bound)},
                 {"optimal", result.optimal},
                 {"set_median_sod", json_figure(result.set_median_sod)},
                 {"dropped_pairs", report.dropped_pairs},
                 {"method", result.method},
                 {"distance", options.distance},
                 {"seconds", {{"read", read_seconds}, {"solve", result.seconds}}}};
    add_accuracy(json, report.median.accuracy);
    json["warnings"] = warnings;
    auto& inputs = json["per_input"] = Json::array();
    for (std::size_t k = 0; k < problem.origins.size(); ++k) {
        inputs.push_back(input_as_json(summary, k));
    }
    return json;
}

}  // namespace epitome::cli

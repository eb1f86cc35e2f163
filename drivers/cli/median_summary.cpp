#include "median_summary.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace epitome::cli {
namespace {

using Row = std::vector<std::string>;

std::string figure(double value) {
    if (2 * value == std::floor(2 * value)) {
        return fmt::format("{:.{}f}", value, value == std::floor(value) ? 0 : 1);
    }
    return fmt::format("{:.7g}", value);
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

void say_table(MedianSummary const& summary) {
    auto const& [report, options, warnings, read_seconds, notes] = summary;
    std::vector<Row> rows = {{"input", "weight", "pairs", "dropped", "not =", "distance"}};
    if (report.median.accuracy && report.median.accuracy->kendall_tau) {
        rows.front().emplace_back("Kendall's tau");
    } else if (report.median.accuracy) {
        rows.front().insert(rows.front().end(), {"precision", "recall", "F1"});
    }
    auto const shown = inputs_to_show(report.result);
    auto const folder = shared_folder_length(report.problem.origins);
    for (auto const k : shown) {
        auto const& origin = report.problem.origins[k];
        rows.push_back(with_accuracy(
            {origin.name.substr(folder), figure(weight_of(report.problem, k)),
             std::to_string(report.inputs[k].pairs), std::to_string(origin.dropped()),
             std::to_string(origin.other_relations), figure(report.result.distances[k])},
            report.inputs[k].accuracy));
    }
    rows.push_back(with_accuracy({"median", "", std::to_string(report.median.pairs), "", "", ""},
                                 report.median.accuracy));
    if (!report.ranking.empty()) {  // Nothing is dropped from a ranking.
        rows.front()[2] = "ranked";
        for (Row& row : rows) {
            row.erase(row.begin() + 3, row.begin() + 5);
        }
    }
    if (shown.size() < report.problem.origins.size()) {
        say(fmt::format("The {} of {} inputs that lie farthest from the median (--json lists all):",
                        shown.size(), report.problem.origins.size()));
    }
    for (auto const& line : aligned(rows)) {
        say(line);
    }
}

std::string name_of_item(MedianSummary const& summary, Element item) {
    auto const name = summary.report.problem.sources[item];
    auto const label = summary.notes.vocabulary.labels.find(name);
    return label == summary.notes.vocabulary.labels.end() ? name : label->second;
}

void say_ranking(MedianSummary const& summary) {
    constexpr std::size_t most_shown = 25;
    auto const& [report, options, warnings, read_seconds, notes] = summary;
    std::vector<Row> rows = {{"position", "item", "margin", "certain"}};
    for (auto const& ranked :
         std::span(report.ranking).first(std::min(most_shown, report.ranking.size()))) {
        rows.push_back({report.problem.targets[report.result.correspondence[ranked.item]],
                        shortened(name_of_item(summary, ranked.item)),
                        &ranked == &report.ranking.back() ? "" : figure(ranked.margin),
                        report.result.certain[ranked.item] ? "yes" : "no"});
    }
    say(fmt::format(
        "The median of {} inputs, best first{}:", report.input_count,
        report.ranking.size() > most_shown
            ? fmt::format(" (the first {} of {} items)", most_shown, report.ranking.size())
            : ""));
    for (auto const& line : aligned(rows, 2)) {
        say(line);
    }
    say("The margin is the votes for an item over the next, less those against.");
    say(fmt::format("{} of the {} positions are certain: proved the same in every optimal ranking.",
                    certain_pairs_of(report.result), report.ranking.size()));
    if (report.problem.rankings &&
        std::ranges::min(report.inputs, {}, &CorrespondenceReport::pairs).pairs <
            report.ranking.size()) {
        say(options.unranked == Unranked::last
                ? "An item that an input leaves out counts as below its others; --unranked ignore "
                  "treats it as unknown."
                : "An input says nothing of the items that it leaves out.");
    }
}

Json ranking_as_json(MedianSummary const& summary) {
    auto const& problem = summary.report.problem;
    auto items = Json::array();
    for (auto const [item, margin] : summary.report.ranking) {
        items.push_back({{"item", problem.sources[item]},
                         {"name", name_of_item(summary, item)},
                         {"position", json_figure(problem.targets.value(
                                          summary.report.result.correspondence[item]))},
                         {"margin", json_figure(margin)},
                         {"certain", static_cast<bool>(summary.report.result.certain[item])}});
    }
    items.back()["margin"] = nullptr;
    return items;
}

void say_pair_counts(MedianSummary const& summary) {
    auto const& [report, options, warnings, read_seconds, notes] = summary;
    say(fmt::format(
        "{} inputs, {} pairs dropped to make them one-to-one.{}", report.input_count,
        report.dropped_pairs,
        report.problem.base ? fmt::format(" Elements count from {}.", *report.problem.base) : ""));
    say(fmt::format("The median has {} pairs, {} of them certain.", report.median.pairs,
                    certain_pairs_of(report.result)));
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

Json input_as_json(MedianSummary const& summary, std::size_t k) {
    auto const& origin = summary.report.problem.origins[k];
    Json json = {{"name", origin.name},
                 {"weight", json_figure(weight_of(summary.report.problem, k))},
                 {"pairs", summary.report.inputs[k].pairs},
                 {"dropped_pairs", origin.dropped()},
                 {"repeated_pairs", origin.repeated},
                 {"other_relations", origin.other_relations},
                 {"distance", json_figure(summary.report.result.distances[k])}};
    add_accuracy(json, summary.report.inputs[k].accuracy);
    return json;
}

}  // namespace

void pass_on(std::span<Message const> warnings, std::vector<Message>& said) {
    warn_of(warnings);
    said.insert(said.end(), warnings.begin(), warnings.end());
}

Row with_accuracy(Row row, std::optional<Accuracy> const& accuracy) {
    if (accuracy && accuracy->kendall_tau) {
        row.push_back(std::isnan(*accuracy->kendall_tau)
                          ? ""
                          : fmt::format("{:.4f}", *accuracy->kendall_tau));
    } else if (accuracy) {
        for (double const score : {accuracy->precision, accuracy->recall, accuracy->f1}) {
            row.push_back(fmt::format("{:.4f}", score));
        }
    }
    return row;
}

void add_accuracy(Json& json, std::optional<Accuracy> const& accuracy) {
    for (auto const& [name, value] : figures_of(accuracy)) {
        json[name] = value;
    }
}

void say_summary(MedianSummary const& summary) {
    auto const& [report, options, warnings, read_seconds, notes] = summary;
    std::ranges::for_each(io::readings_in(notes), [](auto const& line) { say(line); });
    say_table(summary);
    report.ranking.empty() ? say_pair_counts(summary) : say_ranking(summary);
    say(fmt::format("SOD {} under {} by {}, {}. The best input has {}.", figure(report.result.sod),
                    report.distance, report.result.method, verdict(options, report.result),
                    figure(report.result.set_median_sod)));
    say(fmt::format("Read in {:.3f} s, solved in {:.3f} s.", read_seconds, report.result.seconds));
}

Json summary_as_json(MedianSummary const& summary) {
    auto const& [report, options, warnings, read_seconds, notes] = summary;
    Json json = {{"inputs", report.input_count},
                 {"pairs", report.median.pairs},
                 {"certain_pairs", certain_pairs_of(report.result)},
                 {"sod", json_figure(report.result.sod)},
                 {"lower_bound", json_figure(report.result.lower_bound)},
                 {"optimal", report.result.optimal},
                 {"set_median_sod", json_figure(report.result.set_median_sod)},
                 {"dropped_pairs", report.dropped_pairs},
                 {"method", report.result.method},
                 {"distance", report.distance},
                 {"seconds", {{"read", read_seconds}, {"solve", report.result.seconds}}}};
    add_accuracy(json, report.median.accuracy);
    if (!report.ranking.empty()) {
        json["ranking"] = ranking_as_json(summary);
    }
    json["readings"] = io::readings_in(notes);
    json["warnings"] = warnings;
    auto& inputs = json["per_input"] = Json::array();
    for (std::size_t k = 0; k < report.problem.origins.size(); ++k) {
        inputs.push_back(input_as_json(summary, k));
    }
    return json;
}

}  // namespace epitome::cli

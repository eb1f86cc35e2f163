#include "score_report.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "score/score_summary.hpp"

namespace epitome::cli {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t most_parts_shown = 10;

/// All the features if they are few. Otherwise each column's least even one, and if those are
/// still too many, the least even of them.
std::vector<std::size_t> entries_to_show(EncodedTable const& table, ScoreReport const& report) {
    auto const& balance = report.balance;
    auto const column_of = [&](std::size_t i) { return table.features[balance[i].feature].column; };
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < balance.size(); ++i) {
        if (balance.size() <= most_columns_shown || i == 0 || column_of(i) != column_of(i - 1)) {
            shown.push_back(i);
        } else if (balance[i].difference > balance[shown.back()].difference) {
            shown.back() = i;
        }
    }
    std::ranges::stable_sort(shown, std::greater(),
                             [&](std::size_t i) { return balance[i].difference; });
    shown.resize(std::min(shown.size(), most_columns_shown));
    std::ranges::sort(shown);
    return shown;
}

Cells column_lines(ScoreReport const& report, Cells const& part_names) {
    auto const parts = std::min(part_names.size(), most_parts_shown);
    auto const table = baseline_table(report, std::span(part_names).first(parts));
    std::vector<Cells> rows = {table.header};
    std::ranges::transform(rows[0], rows[0].begin(), [](auto& cell) { return shortened(cell); });
    rows.insert(rows.end(), table.counts.begin(), table.counts.end());
    auto const shown = entries_to_show(report.table.encoded, report);
    for (auto const i : shown) {
        rows.push_back(table.features[i]);
        rows.back()[0] = shortened(rows.back()[0]);
    }
    auto lines = aligned(rows);
    for (auto const& sentence : table.notes) {
        lines.push_back("  " + sentence);
    }
    if (shown.size() < report.balance.size() || parts < part_names.size()) {
        lines.push_back(fmt::format(
            "  Shown are {} of {} parts, and {} of {} features, a column by its least even. "
            "--json has all.",
            parts, part_names.size(), shown.size(), report.balance.size()));
    }
    return lines;
}

Json balance_json(EncodedTable const& table, FeatureBalance const& entry) {
    auto const of_parts = [&](auto member) {
        auto values = Json::array();
        for (auto const& part : entry.parts) {
            values.push_back(part.*member);
        }
        return values;
    };
    Json json = {{"name", name_of_feature(table, entry.feature)},
                 {"whole", entry.whole.mean},
                 {"parts", of_parts(&FeatureSummary::mean)},
                 {"gap", entry.gap},
                 {"whole_count", entry.whole.count},
                 {"counts", of_parts(&FeatureSummary::count)},
                 {"whole_sd", entry.whole.deviation},
                 {"sds", of_parts(&FeatureSummary::deviation)},
                 {"smd", entry.difference}};
    if (entry.random_difference) {
        json["random_smd"] = *entry.random_difference;
    }
    return json;
}

Cells measure_lines(Score const& score) {
    std::vector<Cells> rows = {{"measure", "this split", "random"}};
    for (auto const& measurement : score.measurements) {
        rows.push_back({measurement.name,
                        fmt::format("{}{:.4g}", measurement.exact() ? "" : "~", measurement.value),
                        measurement.random ? fmt::format("{:.4g}", *measurement.random) : "-"});
    }
    auto lines = aligned(rows);
    for (std::size_t i = 0; i < score.measurements.size(); ++i) {
        auto const& measurement = score.measurements[i];
        lines[i + 1] += fmt::format("  {}", measure_description(measurement.name));
        if (!measurement.exact()) {
            lines.push_back(fmt::format("  ~ {} is an estimate from {}, with standard error {:.2g}",
                                        measurement.name, measurement.sample,
                                        measurement.standard_error));
        }
    }
    return lines;
}

}  // namespace

std::string report_text(ScoreReport const& report, Cells const& part_names) {
    auto text = fmt::format("{}\n\n{}\n\n{}\n", fmt::join(verdict_on(report), "\n"),
                            fmt::join(column_lines(report, part_names), "\n"),
                            fmt::join(measure_lines(report.score), "\n"));
    if (report.crossing_groups) {
        text += fmt::format("\n  Groups that cross parts: {}\n", *report.crossing_groups);
    }
    if (report.stratum_error) {
        text += fmt::format("\n  Every part has its share of every class to within {:.2f} rows\n",
                            *report.stratum_error);
    }
    return text;
}

Json report_json(ScoreReport const& report, Cells const& part_names, double read_seconds) {
    auto const& table = report.table;
    auto json = json_of(table);
    json["sizes"] = report.score.sizes;
    json["parts"] = part_names;
    json["verdict"] = fmt::to_string(fmt::join(verdict_on(report), " "));
    auto random = Json::object();
    auto by_part = Json::object();
    auto estimates = Json::object();
    for (auto const& measurement : report.score.measurements) {
        json[measurement.name] = measurement.value;
        if (measurement.random) {
            random[measurement.name] = *measurement.random;
        }
        if (!measurement.by_part.empty()) {
            by_part[measurement.name] = measurement.by_part;
        }
        if (!measurement.exact()) {
            estimates[measurement.name] = {{"sample", measurement.sample},
                                           {"standard_error", measurement.standard_error}};
        }
    }
    json["random"] = random;
    json["by_part"] = by_part;
    json["estimates"] = estimates;
    auto& by_column = json["by_column"] = Json::array();
    for (auto const& entry : report.balance) {
        by_column.push_back(balance_json(table.encoded, entry));
    }
    json["leaked_rows"] = report.leaked_rows;
    json["crossing_copies"] = report.crossing_copies;
    if (report.crossing_groups) {
        json["crossing_groups"] = *report.crossing_groups;
        json["groups"] = report.groups;
    }
    if (report.crowded_values) {
        json["crowded_values"] = *report.crowded_values;
    }
    if (report.stratum_error) {
        json["stratum_error"] = *report.stratum_error;
    }
    json["seconds"] = {{"read", read_seconds + table.seconds}, {"score", report.seconds}};
    return json;
}

}  // namespace epitome::cli

#include "score_report.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "epitome/core/text.hpp"

namespace epitome::cli {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t most_parts_shown = 10;
constexpr double seconds_a_day = 86400;

std::string label_of(EncodedTable const& table, Feature const& feature) {
    auto const& name = table.columns[feature.column].name;
    if (feature.kind == Feature::Kind::value) {
        return name;
    }
    return feature.kind == Feature::Kind::is_missing ? name + " is missing"
                                                     : name + " = " + feature.level;
}

std::string date_text(double seconds) {
    std::chrono::year_month_day const date(
        std::chrono::sys_days(std::chrono::days(std::lround(std::floor(seconds / seconds_a_day)))));
    return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()});
}

/// A mean with the digits that show a hundredth of the feature's deviation. Means come back from
/// single precision, so a zero may be a little below zero, and must not show as "-0.0".
std::string mean_text(EncodedTable const& table, Feature const& feature, double mean) {
    if (std::isnan(mean)) {
        return "-";
    }
    if (feature.kind != Feature::Kind::value) {
        return fmt::format("{:.1f}%", 100 * std::abs(mean));
    }
    if (table.columns[feature.column].kind == Column::Kind::date) {
        if (std::abs(feature.mean) >= seconds_a_day) {
            return date_text(mean);
        }
        auto const minutes = std::lround(mean / 60);
        return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
    }
    double const decimals = std::max(0.0, 2 - std::floor(std::log10(feature.deviation)));
    if (std::abs(mean) <= 0.5 * std::pow(10, -decimals)) {
        mean = 0;
    }
    return decimals > 8 || std::abs(mean) >= 1e15
               ? fmt::format("{:.4g}", mean)
               : fmt::format("{:.{}f}", mean, static_cast<int>(decimals));
}

/// All the features if they are few. Otherwise each column's least even one, and if those are
/// still too many, the least even of them.
std::vector<std::size_t> entries_to_show(EncodedTable const& table, ScoreReport const& report) {
    auto const& balance = report.balance;
    auto const column_of = [&](std::size_t i) { return table.features[balance[i].feature].column; };
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < balance.size(); ++i) {
        if (balance.size() <= most_columns_shown || i == 0 || column_of(i) != column_of(i - 1)) {
            shown.push_back(i);
        } else if (balance[i].gap > balance[shown.back()].gap) {
            shown.back() = i;
        }
    }
    std::ranges::stable_sort(shown, std::greater(), [&](std::size_t i) { return balance[i].gap; });
    shown.resize(std::min(shown.size(), most_columns_shown));
    std::ranges::sort(shown);
    return shown;
}

Cells column_lines(ScoreReport const& report, Cells const& part_names) {
    auto const& table = report.table.encoded;
    auto const parts = std::min(part_names.size(), most_parts_shown);
    std::vector<Cells> rows = {{"column", "whole"}, {"rows", std::to_string(table.points.rows())}};
    for (std::size_t part = 0; part < parts; ++part) {
        rows[0].push_back("part " + shortened(part_names[part]));
        rows[1].push_back(std::to_string(report.score.sizes[part]));
    }
    rows[0].insert(rows[0].end(), {"gap", "random"});
    auto const shown = entries_to_show(table, report);
    for (auto const i : shown) {
        auto const& entry = report.balance[i];
        auto const& feature = table.features[entry.feature];
        auto& row = rows.emplace_back(
            Cells{shortened(label_of(table, feature)), mean_text(table, feature, feature.mean)});
        for (std::size_t part = 0; part < parts; ++part) {
            row.push_back(mean_text(table, feature, entry.part_means[part]));
        }
        row.push_back(fmt::format("{:.3f}", entry.gap));
        row.push_back(report.random_balance.empty()
                          ? "-"
                          : fmt::format("{:.3f}", report.random_balance[i].gap));
    }
    auto lines = aligned(rows);
    lines.emplace_back(
        "  Means and shares. The gap is the farthest part's distance from the whole, in standard\n"
        "  deviations; beside it is the gap of one random split.");
    if (shown.size() < report.balance.size() || parts < part_names.size()) {
        lines.push_back(fmt::format(
            "  Shown are {} of {} parts, and {} of {} features, a column by its least even. "
            "--json has all.",
            parts, part_names.size(), shown.size(), report.balance.size()));
    }
    return lines;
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
    auto text = fmt::format("{}\n\n{}\n", fmt::join(column_lines(report, part_names), "\n"),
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
        auto const& feature = table.encoded.features[entry.feature];
        by_column.push_back({{"name", label_of(table.encoded, feature)},
                             {"whole", feature.mean},
                             {"parts", entry.part_means},
                             {"gap", entry.gap}});
    }
    json["crossing_copies"] = report.crossing_copies;
    if (report.crossing_groups) {
        json["crossing_groups"] = *report.crossing_groups;
    }
    if (report.stratum_error) {
        json["stratum_error"] = *report.stratum_error;
    }
    json["seconds"] = {{"read", read_seconds + table.seconds}, {"score", report.seconds}};
    return json;
}

}  // namespace epitome::cli

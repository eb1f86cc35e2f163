#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "score/score_summary.hpp"

namespace epitome {
namespace {

constexpr double seconds_a_day = 86400;

std::string date_text(double seconds) {
    std::chrono::year_month_day const date(
        std::chrono::sys_days(std::chrono::days(std::lround(std::floor(seconds / seconds_a_day)))));
    return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()});
}

/// With the digits that show a hundredth of `scale`. Means come back from single precision, so a
/// zero may be a little below zero, and must not show as "-0.0".
std::string rounded_text(double value, double scale) {
    if (std::isnan(value)) {
        return "n/a";
    }
    double const decimals = std::max(0.0, 2 - std::floor(std::log10(scale)));
    if (std::abs(value) <= 0.5 * std::pow(10, -decimals)) {
        value = 0;
    }
    return decimals > 8 || std::abs(value) >= 1e15
               ? fmt::format("{:.4g}", value)
               : fmt::format("{:.{}f}", value, static_cast<int>(decimals));
}

std::string summary_text(EncodedTable const& table, Feature const& feature,
                         FeatureSummary const& summary) {
    if (feature.kind != Feature::Kind::value) {
        return fmt::format("{} ({:.1f}%)", summary.count, 100 * summary.mean);
    }
    if (summary.count == 0) {
        return "n/a";
    }
    auto const deviation_in = [&](double unit) {
        return rounded_text(summary.deviation / unit, feature.deviation / unit);
    };
    if (table.columns[feature.column].kind != Column::Kind::date) {
        return fmt::format("{} ({})", rounded_text(summary.mean, feature.deviation),
                           deviation_in(1));
    }
    if (std::abs(feature.mean) >= seconds_a_day) {
        return fmt::format("{} ({} d)", date_text(summary.mean), deviation_in(seconds_a_day));
    }
    auto const minutes = std::lround(summary.mean / 60);
    return fmt::format("{:02}:{:02} ({} min)", minutes / 60, minutes % 60, deviation_in(60));
}

BaselineTable::Cells count_cells(std::string name, std::size_t whole,
                                 std::span<std::size_t const> by_part, std::size_t width) {
    BaselineTable::Cells cells = {std::move(name), std::to_string(whole)};
    for (auto const count : by_part) {
        cells.push_back(std::to_string(count));
    }
    cells.resize(width);
    return cells;
}

}  // namespace

std::string name_of_feature(EncodedTable const& table, std::size_t feature) {
    auto const& [column, kind, level, mean, deviation] = table.features[feature];
    auto const& name = table.columns[column].name;
    if (kind == Feature::Kind::value) {
        return name;
    }
    return kind == Feature::Kind::is_missing ? name + " is missing" : name + " = " + level;
}

BaselineTable baseline_table(ScoreReport const& report, std::span<std::string const> part_names) {
    auto const& encoded = report.table.encoded;
    auto const parts = std::min(part_names.size(), report.score.sizes.size());
    BaselineTable table{
        .header = {"column", "whole"},
        .notes = {"Cells are a mean (standard deviation), or a count (share of the rows).",
                  "SMD is the standardised difference between the parts that differ most."}};
    for (auto const& name : part_names.first(parts)) {
        bool const is_number = name.find_first_not_of("-.0123456789") == std::string::npos;
        table.header.push_back(is_number ? "part " + name : name);
    }
    table.header.emplace_back("SMD");
    if (report.chance.draws > 0) {
        table.header.emplace_back("random");
        table.notes.push_back(fmt::format("Beside it is its mean over {} random splits{}.",
                                          report.chance.draws,
                                          report.groups.empty() ? "" : " of whole groups"));
    }
    table.counts = {count_cells("rows", report.table.rows(),
                                std::span(report.score.sizes).first(parts), table.header.size())};
    if (report.crossing_groups) {
        table.counts.push_back(count_cells("groups", report.distinct_groups,
                                           std::span(report.groups).first(parts),
                                           table.header.size()));
    }
    for (auto const& entry : report.balance) {
        auto const& feature = encoded.features[entry.feature];
        auto& cells = table.features.emplace_back(BaselineTable::Cells{
            name_of_feature(encoded, entry.feature), summary_text(encoded, feature, entry.whole)});
        for (auto const& part : std::span(entry.parts).first(parts)) {
            cells.push_back(summary_text(encoded, feature, part));
        }
        cells.push_back(fmt::format("{:.3f}", entry.difference));
        if (entry.random_difference) {
            cells.push_back(fmt::format("{:.3f}", *entry.random_difference));
        }
    }
    return table;
}

}  // namespace epitome

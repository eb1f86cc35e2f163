#include "run_summary.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace epitome::cli {
namespace {

using experiments::Overview;

constexpr std::size_t max_lines = 60;

/// Leaves out the figures that no trial has.
void say_means(Overview const& overview) {
    auto const lines = std::span(overview.lines).first(std::min(overview.lines.size(), max_lines));
    std::vector<std::vector<std::string>> rows = {{"means of", "trials"}};
    for (auto const& line : lines) {
        rows.push_back({line.label, fmt::to_string(line.trials)});
    }
    for (std::size_t figure = 0; figure < overview.figures.size(); ++figure) {
        auto const lacks = [&](Overview::Line const& line) {
            return std::isnan(line.means[figure]);
        };
        if (std::ranges::all_of(lines, lacks)) {
            continue;
        }
        rows.front().push_back(overview.figures[figure]);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            rows[i + 1].push_back(lacks(lines[i]) ? "-"
                                                  : fmt::format("{:.5g}", lines[i].means[figure]));
        }
    }
    std::ranges::for_each(aligned(rows), say);
    if (overview.lines.size() > lines.size()) {
        say(fmt::format("  and {} more", overview.lines.size() - lines.size()));
    }
}

}  // namespace

std::string duration_text(double seconds) {
    constexpr double minute = 60;
    constexpr double hour = 3600;
    if (seconds < 2 * minute) {
        return fmt::format("{:.1f} s", seconds);
    }
    return seconds < 2 * hour ? fmt::format("{:.0f} min", seconds / minute)
                              : fmt::format("{:.1f} h", seconds / hour);
}

Json progress_json(experiments::Progress const& progress) {
    auto const left = progress.seconds_left();
    return {{"tasks", progress.tasks},
            {"done", progress.done},
            {"failed", progress.failed},
            {"remaining", progress.remaining()},
            {"complete", progress.is_complete()},
            {"seconds_elapsed", progress.elapsed_seconds},
            {"seconds_left", left ? Json(*left) : Json()}};
}

void say_results(Overview const& overview, experiments::Progress const& progress,
                 io::Path const& results) {
    if (!overview.lines.empty()) {
        say_means(overview);
    }
    if (progress.failed > 0) {
        say(fmt::format("Failed tasks: {}. /failures lists them, and a rerun tries them again.",
                        progress.failed));
        for (auto const& failure : overview.first_failures) {
            say("  " + failure);
        }
    }
    say(fmt::format("{} of {} trials are in {}, after {}.", progress.done, progress.tasks,
                    results.string(), duration_text(progress.elapsed_seconds)));
}

}  // namespace epitome::cli
